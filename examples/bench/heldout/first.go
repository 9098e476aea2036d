package heldout

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	selfRenameCounts = "renaming a file onto its own link lowers its count"
	firstCloseFrees  = "closing one of two descriptors frees an unlinked file"
	orphanLeaks      = "a crash leaks an open file that a rename replaced"
	fillNotReset     = "a sync leaves the buffer counted as filled"
	bufferSurvives   = "a descriptor inherits the buffer it had before a crash"
	staleOffset      = "a descriptor appends where it last saw the end"
	secondFlushLost  = "a buffer that has filled once is not flushed when it fills again"
)

// A descriptor takes a create and an open. A buffer shows only when it is flushed.
var first = bench.Model{
	Name:   "first",
	Spec:   bench.Beside("testdata/first.qnt"),
	Driver: firstDriver,
	Bugs: []bench.Bug{
		// Two names and the rename. The count shows when it reaches zero, which takes one more step.
		bench.Planted(selfRenameCounts, `create("a")`, `link("a", "b")`, `rename("a", "b")`, `unlink("a")`),
		// A second descriptor, the loss of the name, and the close.
		bench.Planted(firstCloseFrees, opened(`open(4, "a")`, `unlink("a")`, `close(3)`)...),
		// A second file, the rename and the crash.
		bench.Planted(orphanLeaks, opened(`create("b")`, `rename("b", "a")`, `crash`)...),
		// Three bytes, with a sync between them.
		bench.Planted(fillNotReset, opened(`write(3, 1)`, `sync(3)`, `write(3, 2)`, `write(3, 3)`)...),
		// A byte, the crash, a second open and a flush.
		bench.Planted(bufferSurvives, opened(`write(3, 1)`, `crash`, `open(3, "a")`, `sync(3)`)...),
		// A second descriptor, and a byte and a flush for each.
		bench.Planted(staleOffset, opened(`open(4, "a")`, `write(3, 1)`, `write(4, 2)`, `sync(3)`, `sync(4)`)...),
		// Twice three bytes.
		bench.Planted(secondFlushLost, opened(slices.Repeat([]string{`write(3, 1)`}, 6)...)...),
	},
}

// opened returns the calls that open a new file "a" as descriptor 3, followed by more.
func opened(more ...string) []string { return append([]string{`create("a")`, `open(3, "a")`}, more...) }

func firstDriver(bug string) *core.Driver {
	fs := new(fileSystem)
	start := func() {
		*fs = fileSystem{bug: bug, names: map[string]int{}, inodes: map[int]*inode{}}
		fs.handles = map[int]*handle{3: {}, 4: {}}
	}
	return &core.Driver{
		Init: bench.Do("init", start),
		Actions: []core.Handler{
			bench.Do("create", fs.create, "name"),
			bench.Do("link", fs.link, "name", "target"),
			bench.Do("unlink", fs.unlink, "name"),
			bench.Do("rename", fs.rename, "name", "target"),
			bench.Do("open", fs.open, "fd", "name"),
			bench.Do("write", fs.write, "fd", "byte"),
			bench.Do("sync", fs.sync, "fd"),
			bench.Do("close", fs.close, "fd"),
			bench.Do("crash", fs.crash),
		},
		Readers: []core.Reader{
			bench.Read("names", func() map[string]int { return fs.names }),
			bench.Read("inodes", fs.contents),
			bench.Read("created", func() int { return fs.created }),
		},
		Ignore: []string{"handles"},
	}
}

const bufferSize = 3

type inode struct {
	data         []int
	links, opens int
	orphan       bool // to be freed after a crash
}

type handle struct {
	inode, offset int
	buffer        []int
	filled        int
}

// fileSystem counts the links and the descriptors of each inode.
type fileSystem struct {
	bug     string
	created int
	names   map[string]int
	inodes  map[int]*inode
	handles map[int]*handle
}

func (fs *fileSystem) contents() map[int][]int {
	all := map[int][]int{}
	for number, node := range fs.inodes {
		all[number] = node.data
	}
	return all
}

func (fs *fileSystem) create(name string) {
	fs.created++
	fs.names[name] = fs.created
	fs.inodes[fs.created] = &inode{links: 1}
}

func (fs *fileSystem) link(name, target string) {
	fs.names[target] = fs.names[name]
	fs.inodes[fs.names[name]].links++
}

func (fs *fileSystem) collect(number int) {
	node := fs.inodes[number]
	if node.links == 0 && node.opens == 0 {
		delete(fs.inodes, number)
	}
}

func (fs *fileSystem) unlink(name string) {
	number := fs.names[name]
	delete(fs.names, name)
	node := fs.inodes[number]
	node.links--
	node.orphan = node.links == 0
	fs.collect(number)
}

func (fs *fileSystem) rename(name, target string) {
	number := fs.names[name]
	replaced, exists := fs.names[target]
	if replaced == number {
		if fs.bug == selfRenameCounts {
			fs.inodes[number].links--
		}
		return
	}
	if exists {
		node := fs.inodes[replaced]
		fs.unlink(target)
		node.orphan = node.orphan && fs.bug != orphanLeaks
	}
	delete(fs.names, name)
	fs.names[target] = number
}

func (fs *fileSystem) open(fd int, name string) {
	node := fs.inodes[fs.names[name]]
	node.opens++
	fs.handles[fd].inode = fs.names[name]
	fs.handles[fd].offset = len(node.data)
}

func (fs *fileSystem) flush(h *handle) {
	if len(h.buffer) == 0 {
		return
	}
	node := fs.inodes[h.inode]
	if fs.bug == staleOffset {
		node.data = node.data[:min(h.offset, len(node.data))]
	}
	node.data = append(node.data, h.buffer...)
	h.offset, h.buffer = len(node.data), nil
}

func (fs *fileSystem) write(fd, value int) {
	h := fs.handles[fd]
	h.buffer = append(h.buffer, value)
	h.filled++
	if h.filled != bufferSize {
		return
	}
	fs.flush(h)
	if fs.bug != secondFlushLost {
		h.filled = 0
	}
}

func (fs *fileSystem) sync(fd int) {
	fs.flush(fs.handles[fd])
	if fs.bug != fillNotReset {
		fs.handles[fd].filled = 0
	}
}

func (fs *fileSystem) close(fd int) {
	h := fs.handles[fd]
	fs.flush(h)
	node := fs.inodes[h.inode]
	node.opens--
	if fs.bug == firstCloseFrees && node.links == 0 {
		node.opens = 0
	}
	fs.collect(h.inode)
	*h = handle{}
}

func (fs *fileSystem) crash() {
	for number, node := range fs.inodes {
		node.opens = 0
		if node.orphan {
			fs.collect(number)
		}
	}
	for _, h := range fs.handles {
		h.filled = 0
		if fs.bug != bufferSurvives {
			h.buffer = nil
		}
	}
}
