package qcginkgo

import (
	"io"
	"reflect"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/reporters"
	"github.com/onsi/ginkgo/v2/types"
)

// running is the parts of Ginkgo's running suite that many replays in one spec
// need. No public API reaches them: transformers do not see cleanup nodes.
type running struct {
	lock *sync.Mutex // guards the next four
	// cleanups and onFailures are slices of the nodes of DeferCleanup and DeferOnFailure.
	cleanups, onFailures reflect.Value
	report               *types.SpecReport
	reporter             *reporters.Reporter

	logLock *sync.Mutex // guards GinkgoWriter's two parts
	log     logBuffer
	stream  *io.Writer
}

// logBuffer holds what a spec has written to GinkgoWriter.
type logBuffer interface {
	io.Writer
	Bytes() []byte // returns a copy
	Reset()
}

// runningSuite returns nil if this release of Ginkgo keeps any part elsewhere.
func runningSuite(ctx ginkgo.SpecContext) *running {
	suite := field(reflect.ValueOf(ctx), "suite")
	writer := field(suite, "writer")
	r := &running{
		lock:       pointerTo[sync.Mutex](field(suite, "selectiveLock")),
		cleanups:   field(suite, "cleanupNodes"),
		onFailures: field(suite, "onFailureNodes"),
		report:     pointerTo[types.SpecReport](field(suite, "currentSpecReport")),
		reporter:   pointerTo[reporters.Reporter](field(suite, "reporter")),
		logLock:    pointerTo[sync.Mutex](field(writer, "lock")),
		log:        valueOf[logBuffer](field(writer, "buffer")),
		stream:     pointerTo[io.Writer](field(writer, "outWriter")),
	}
	hasNodes := r.lock != nil && holdsNodes(r.cleanups) && holdsNodes(r.onFailures)
	hasReport := r.report != nil && r.reporter != nil
	hasLog := r.logLock != nil && r.log != nil && r.stream != nil
	if !hasNodes || !hasReport || !hasLog {
		return nil
	}
	return r
}

func holdsNodes(list reflect.Value) bool {
	if list.Kind() != reflect.Slice {
		return false
	}
	_, ok := deferredIn(reflect.New(list.Type().Elem()))
	return ok
}

// field returns a settable field of the struct that rv points to, or the zero Value.
func field(rv reflect.Value, name string) reflect.Value {
	for rv.Kind() == reflect.Pointer || rv.Kind() == reflect.Interface {
		rv = rv.Elem()
	}
	if rv.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	f := rv.FieldByName(name)
	if !f.CanAddr() {
		return reflect.Value{}
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// pointerTo returns the T that a field is or points to, or nil.
func pointerTo[T any](f reflect.Value) *T {
	if f.IsValid() && f.Kind() != reflect.Pointer {
		f = f.Addr()
	}
	return valueOf[*T](f)
}

// valueOf returns the T that a field holds, or the zero T.
func valueOf[T any](f reflect.Value) (value T) {
	if f.IsValid() {
		value, _ = f.Interface().(T)
	}
	return value
}
