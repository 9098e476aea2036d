package core

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// Panic is the error for a handler or reader that panicked.
type Panic struct {
	Value any
	// Frames are the calls that led to it, the innermost first, without addresses.
	Frames []string
}

func (p *Panic) Error() string {
	return strings.Join(append([]string{fmt.Sprintf("panic: %v", p.Value)}, p.Frames...), "\n  at ")
}

// recovered describes a panic, from within the deferred call that recovered it.
func recovered(value any) *Panic {
	const most = 8
	p := &Panic{Value: value}
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	ours := reflect.TypeFor[Run]().PkgPath() + ".(*turn)"
	for more := true; more && len(p.Frames) < most; {
		var f runtime.Frame
		f, more = frames.Next()
		if strings.HasPrefix(f.Function, ours) || strings.HasPrefix(f.Function, "reflect.Value.call") {
			break
		}
		if !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "internal/") {
			p.Frames = append(p.Frames, fmt.Sprintf("%s:%d %s", path.Base(f.File), f.Line, path.Base(f.Function)))
		}
	}
	return p
}
