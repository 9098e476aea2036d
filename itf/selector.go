package itf

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// selector leads from a struct to a part of it, as "node.Status().Term" does in Go.
type selector struct {
	calls  []methodCall
	index  []int // of the field after the last call, as for reflect.Value.FieldByIndex
	result reflect.Type
}

// methodCall calls a method of the field at index, or of the value itself.
type methodCall struct {
	index  []int
	method int
}

func parseSelector(t reflect.Type, text string) (selector, error) {
	s := selector{result: t}
	for word := range strings.SplitSeq(text, ".") {
		add := s.addField
		name, isCall := strings.CutSuffix(word, "()")
		if isCall {
			add = s.addCall
		}
		if err := add(name); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *selector) addField(name string) error {
	t := pointee(s.result)
	var names []string
	if t.Kind() == reflect.Struct {
		if f, ok := t.FieldByName(name); ok {
			s.index, s.result = append(s.index, f.Index...), f.Type
			return nil
		}
		for _, f := range reflect.VisibleFields(t) {
			names = append(names, f.Name)
		}
	}
	if _, ok := receiver(s.result).MethodByName(name); ok {
		return fmt.Errorf("%s is a method of %s; write %[1]s()", name, t)
	}
	return fmt.Errorf("%s has no field %s; it has %s", t, quoteName(name), listNames(names))
}

func (s *selector) addCall(name string) error {
	t := receiver(s.result)
	m, ok := t.MethodByName(name)
	if !ok || !m.IsExported() {
		return fmt.Errorf("%s has no exported method %s", s.result, quoteName(name))
	}
	parameters := m.Type.NumIn()
	if t.Kind() != reflect.Interface {
		parameters-- // the receiver
	}
	mayFail := m.Type.NumOut() == 2 && m.Type.Out(1) == reflect.TypeFor[error]()
	if parameters > 0 || m.Type.NumOut() != 1 && !mayFail {
		return fmt.Errorf("the method %s of %s must take nothing, and return T or (T, error)", name, s.result)
	}
	s.calls = append(s.calls, methodCall{s.index, m.Index})
	s.index, s.result = nil, m.Type.Out(0)
	return nil
}

func isIndirect(kind reflect.Kind) bool { return kind == reflect.Pointer || kind == reflect.Interface }

// receiver returns the type that has all of the methods of t.
func receiver(t reflect.Type) reflect.Type {
	if isIndirect(t.Kind()) {
		return t
	}
	return reflect.PointerTo(t)
}

// follow returns the part of rv that the selector leads to.
func (s *selector) follow(rv reflect.Value) (reflect.Value, error) {
	for _, call := range s.calls {
		owner, err := fieldAt(rv, call.index)
		if err != nil {
			return owner, err
		}
		rv, err = call.on(owner)
		if err != nil {
			return rv, err
		}
	}
	return fieldAt(rv, s.index)
}

func (c methodCall) on(rv reflect.Value) (result reflect.Value, err error) {
	if !isIndirect(rv.Kind()) {
		rv = addressable(rv).Addr()
	}
	err = guard(rv.Type(), func() error {
		results := rv.Method(c.method).Call(nil)
		result = results[0]
		if len(results) == 2 && !results[1].IsNil() {
			return results[1].Interface().(error)
		}
		return nil
	})
	return result, err
}

// fieldAt returns a nested field of a struct or of a pointer to one, without copying it.
func fieldAt(rv reflect.Value, index []int) (reflect.Value, error) {
	for _, i := range index {
		if rv.Kind() == reflect.Pointer && rv.IsNil() {
			return rv, fmt.Errorf("the way to its Go field leads through a nil %s", rv.Type())
		}
		rv = exposed(addressable(reflect.Indirect(rv)).Field(i))
	}
	return rv, nil
}

// target returns the selected field of an addressable struct, and makes whatever
// points to it. The selector has no calls.
func (s *selector) target(rv reflect.Value) reflect.Value {
	for _, i := range s.index {
		if rv.Kind() == reflect.Pointer && rv.IsNil() {
			rv.Set(reflect.New(rv.Type().Elem()))
		}
		rv = exposed(reflect.Indirect(rv).Field(i))
	}
	return rv
}

// addressable returns rv, or a copy of it that has an address.
func addressable(rv reflect.Value) reflect.Value {
	if rv.CanAddr() {
		return rv
	}
	c := reflect.New(rv.Type()).Elem()
	c.Set(rv)
	return c
}

// exposed returns an addressable value without the restrictions of an
// unexported field.
func exposed(rv reflect.Value) reflect.Value {
	if rv.CanSet() {
		return rv
	}
	return reflect.NewAt(rv.Type(), unsafe.Pointer(rv.UnsafeAddr())).Elem()
}

// method returns rv as an interface that it or its pointer implements.
func method[I any](rv reflect.Value) I {
	if isIndirect(rv.Kind()) {
		return rv.Interface().(I)
	}
	return addressable(rv).Addr().Interface().(I)
}
