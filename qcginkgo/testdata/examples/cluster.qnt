module cluster {
  var nodes: str -> { view: int, log: List[str], timer: int }

  action init = nodes' = Map("n1" -> { view: 0, log: [], timer: 0 })
  action elect = nodes' = nodes.setBy("n1", n => { view: n.view + 1, log: n.log.append("elected"), timer: n.timer + 3 })

  action step = any { elect }
}
