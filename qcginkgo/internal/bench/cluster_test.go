package bench

// A primary-backup log, as testdata/replicas.qnt describes it, in ordinary Go
// types: interfaces for sum types, struct keys and unexported fields.

type role int

const (
	primary role = iota
	backup
	down
)

func (r role) String() string { return [...]string{"Primary", "Backup", "Down"}[r] }

type op interface{ isOp() }

type put struct {
	key   string
	value int
}

// Delete is capitalised to keep clear of the built-in.
type Delete string

func (put) isOp()    {}
func (Delete) isOp() {}

type entry struct {
	view int
	op   op
}

type node struct {
	role role
	log  []entry
}

type packet struct {
	dest  string
	index int
	entry entry
}

type ack struct {
	node  string
	index int
}

type event interface{ isEvent() }

type (
	start   struct{}
	write   put
	erase   struct{ key string }
	deliver struct{ node string }
	crash   struct{ node string }
	// Recover is capitalised to keep clear of the built-in.
	Recover struct{ node string }
)

func (start) isEvent()   {}
func (write) isEvent()   {}
func (erase) isEvent()   {}
func (deliver) isEvent() {}
func (crash) isEvent()   {}
func (Recover) isEvent() {}

type cluster struct {
	nodes   map[string]*node
	network map[packet]struct{}
	acked   map[ack]bool
	taken   event
}

func newCluster() *cluster {
	c := &cluster{nodes: map[string]*node{"n1": {role: primary}},
		network: map[packet]struct{}{}, acked: map[ack]bool{}, taken: start{}}
	for _, name := range []string{"n2", "n3", "n4", "n5"} {
		c.nodes[name] = &node{role: backup}
	}
	return c
}

func (c *cluster) apply(e event) {
	switch e := e.(type) {
	case write:
		c.submit(put(e))
	case erase:
		c.submit(Delete(e.key))
	case deliver:
		n := c.nodes[e.node]
		next := packet{e.node, len(n.log), c.nodes["n1"].log[len(n.log)]}
		delete(c.network, next)
		n.log, c.acked[ack{e.node, next.index}] = append(n.log, next.entry), true
	case crash:
		c.nodes[e.node].role = down
	case Recover:
		c.nodes[e.node].role = backup
	}
	c.taken = e
}

func (c *cluster) submit(o op) {
	leader := c.nodes["n1"]
	for name := range c.nodes {
		if name != "n1" {
			c.network[packet{name, len(leader.log), entry{1, o}}] = struct{}{}
		}
	}
	leader.log = append(leader.log, entry{1, o})
}
