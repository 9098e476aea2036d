/// A key-value store with one transaction at a time, and savepoints within it.
module store {
  type Option[a] = Some(a) | None

  pure val KEYS = Set("a", "b", "c", "d")

  var committed: str -> int
  var revision: int // how many commits changed something
  var open: bool
  var draft: str -> int // what a read sees
  var savepoints: List[str -> int]
  var found: Option[int]

  pure def without(data: str -> int, key: str): str -> int = data.keys().exclude(Set(key)).mapBy(k => data.get(k))

  action edit(data: str -> int, saved: List[str -> int]): bool = all {
    draft' = data,
    savepoints' = saved,
    open' = true,
    committed' = committed,
    revision' = revision,
    found' = None,
  }

  action finish(data: str -> int): bool = all {
    committed' = data,
    revision' = if (data == committed) revision else revision + 1,
    draft' = data,
    savepoints' = [],
    open' = false,
    found' = None,
  }

  action init = all {
    committed' = Map(), revision' = 0, open' = false, draft' = Map(), savepoints' = [], found' = None,
  }

  action begin = all { not(open), edit(committed, []) }
  action write(key: str, value: int): bool = all { open, edit(draft.put(key, value), savepoints) }
  action erase(key: str): bool = all { open, edit(draft.without(key), savepoints) }
  action savepoint = all { open, edit(draft, [draft].concat(savepoints)) }
  action undo = all { savepoints != [], edit(savepoints.head(), savepoints.tail()) }
  action commit = all { open, finish(draft) }
  action abort = all { open, finish(committed) }
  action restart = finish(committed)

  action read(key: str): bool = all {
    found' = if (draft.keys().contains(key)) Some(draft.get(key)) else None,
    committed' = committed, revision' = revision, open' = open, draft' = draft, savepoints' = savepoints,
  }

  action step = {
    nondet key = KEYS.oneOf()
    nondet value = 0.to(99).oneOf()
    any { begin, write(key, value), erase(key), read(key), savepoint, undo, commit, abort, restart }
  }
}
