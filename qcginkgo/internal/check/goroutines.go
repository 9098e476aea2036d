package check

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// goroutine is what a stack dump says of one.
type goroutine struct {
	id, bubble, creator string
	// state is what it waits for, such as "chan receive".
	state string
	// durable is set if only its own bubble can wake it.
	durable bool
	// at is its innermost line outside Go's own packages, Ginkgo and the library, if it has one.
	at string
}

var (
	// goroutineHeader matches "goroutine 7 [select (durable), synctest bubble 3]:".
	goroutineHeader = regexp.MustCompile(`^goroutine (\d+) [^\[]*\[([^,\]]*).*synctest bubble (\d+)`)
	goroutineParent = regexp.MustCompile(`(?m)^created by .* in goroutine (\d+)$`)
	stackFrame      = regexp.MustCompile(`(?m)^(?:created by )?(\S.*)\n\t(.*):(\d+)`)

	library = strings.TrimSuffix(reflect.TypeFor[core.Step]().PkgPath(), "core")
	// notTheUsers matches the functions of the usual places to block in, and of what calls a handler.
	notTheUsers = regexp.MustCompile(`^((runtime|internal|sync|time|context|testing|reflect|io|bufio|net|iter)[./]|` +
		`github\.com/onsi/|` + regexp.QuoteMeta(library) + `(core\.|itf\.|qcginkgo\.|qcginkgo/internal/))`)
)

// parseGoroutine returns the zero goroutine for one that is in no bubble.
func parseGoroutine(stack string) (g goroutine) {
	header := goroutineHeader.FindStringSubmatch(stack)
	if header == nil {
		return g
	}
	g.id, g.bubble = header[1], header[3]
	g.state, g.durable = strings.CutSuffix(header[2], " (durable)")
	parent := goroutineParent.FindStringSubmatch(stack)
	if parent != nil {
		g.creator = parent[1]
	}
	for _, frame := range stackFrame.FindAllStringSubmatch(stack, -1) {
		if !notTheUsers.MatchString(frame[1]) {
			line, _ := strconv.Atoi(frame[3])
			g.at = model.Location{File: frame[2], Line: line}.String()
			break
		}
	}
	return g
}

// currentGoroutine returns the id and the bubble of the one that calls it.
func currentGoroutine() goroutine {
	header := make([]byte, 100)
	header, _, _ = bytes.Cut(header[:runtime.Stack(header, false)], []byte("\n"))
	return parseGoroutine(string(header))
}

// goroutinesOf returns those of a bubble, in the order of their lines.
func goroutinesOf(bubble string) (all []goroutine) {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // a Builder cannot fail
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		header, _, _ := strings.Cut(stack, "\n")
		if bubble != "" && parseGoroutine(header).bubble == bubble {
			all = append(all, parseGoroutine(stack))
		}
	}
	slices.SortFunc(all, func(a, b goroutine) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.id, b.id)) })
	return all
}

func (g goroutine) wantsLock() bool { return strings.Contains(g.state, "Mutex.") }

// areLockedUp reports whether some goroutines wait for a lock, and all the others for those.
func areLockedUp(all []goroutine) bool {
	mayGoOn := func(g goroutine) bool { return !g.durable && !g.wantsLock() }
	return slices.ContainsFunc(all, goroutine.wantsLock) && !slices.ContainsFunc(all, mayGoOn)
}

// deadlock is the error for a call, on the goroutine of that id, that nothing will wake.
func deadlock(all []goroutine, id string) error {
	where := ""
	for _, g := range all {
		if g.id == id && g.at != "" {
			where = " at " + g.at
		}
	}
	return fmt.Errorf("deadlock%s: every goroutine is blocked, and no timer will wake the handler%s\n"+
		"Make a call that is meant to block on a goroutine of its own.", where, listGoroutines(all, nil))
}

// lockUp is the error for goroutines of which [areLockedUp] holds.
func lockUp(all []goroutine) error {
	return fmt.Errorf("deadlock: a lock is never released, and the clock stands while a goroutine waits for one%s\n"+
		"Halt and the cleanups cannot run.", listGoroutines(all, nil))
}

// leftBehind is the error for goroutines that outlive a replay. For each, startedIn gives a step or nil.
func leftBehind(all []goroutine, startedIn func(goroutine) *core.Step) error {
	return &core.Aftermath{Message: "a goroutine is left behind when the trace ends" + listGoroutines(all, startedIn) +
		"\nEnd it in Halt, in a cleanup, or when the handler's context does."}
}

// listGoroutines has a line for each of the first few that are in the user's code.
func listGoroutines(all []goroutine, startedIn func(goroutine) *core.Step) string {
	const most = 10
	var lines []string
	for _, g := range all {
		if g.at == "" {
			continue
		}
		line := fmt.Sprintf("\n  %s at %s", g.state, g.at)
		if startedIn != nil && startedIn(g) != nil {
			line += fmt.Sprintf(", started in step %d (%s)", startedIn(g).Index, startedIn(g).Action)
		}
		lines = append(lines, line)
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("\n  and %d more", len(lines)-most))
	}
	return strings.Join(lines, "")
}
