package qcginkgo

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// IDs pairs the spec's names for things, of type S, with the ids of type R that
// the application chooses for them. It is safe for concurrent use.
type IDs[S, R comparable] struct {
	lock  sync.Mutex
	reals map[S]R
	specs map[R]S
}

// GeneratedIDs declares a one-to-one mapping that is empty at the start of each
// trace, and that handlers fill with [IDs.Bind].
//
// If R is a named type, such as jobs.ID, it is translated wherever it stands: a
// parameter of that type receives the real id for its pick, and in a state or a
// result it is compared as the spec's name. An id that was never bound differs
// from every name. For a plain string or int, call [IDs.Real] and [IDs.Spec].
func GeneratedIDs[S, R comparable]() *IDs[S, R] {
	c := called("GeneratedIDs")
	ids := &IDs[S, R]{reals: map[S]R{}, specs: map[R]S{}}
	c.declare(&declaration{add: func(d *driver) { d.resets = append(d.resets, ids.reset) }})
	t := reflect.TypeFor[R]()
	if t.PkgPath() == "" {
		return ids
	}
	if t == reflect.TypeFor[S]() {
		c.refuse("The spec's names and the real ids are both of type %s, so they cannot be told apart. Use a plain string or int for the spec's.", t)
	}
	c.declare(&declaration{what: "The mapping of " + t.String(), add: func(d *driver) {
		d.Codec.Translations = append(d.Codec.Translations, itf.Translation{
			Type: t,
			ToSpec: func(id any) (any, error) {
				if name, ok := lookup(&ids.lock, ids.specs, id.(R)); ok {
					return name, nil
				}
				return itf.NewVariant("UnboundID", itf.NewStr("call Bind")), nil
			},
			FromSpec: func(v itf.Value) (any, error) {
				var name S
				if err := d.Codec.Unmarshal(v, &name); err != nil {
					return nil, err
				}
				return ids.real(name)
			},
		})
	}})
	return ids
}

func lookup[K comparable, V any](lock *sync.Mutex, m map[K]V, key K) (V, bool) {
	lock.Lock()
	defer lock.Unlock()
	value, ok := m[key]
	return value, ok
}

func (ids *IDs[S, R]) reset() {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	clear(ids.reals)
	clear(ids.specs)
}

// Bind records that the application calls name id. It fails the step if either
// is already paired with another.
func (ids *IDs[S, R]) Bind(name S, id R) {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	if other, ok := ids.specs[id]; ok && other != name {
		failStep(fmt.Sprintf("the application gave %#v the id that %#v already has", name, other), 1)
	}
	if other, ok := ids.reals[name]; ok && other != id {
		failStep(fmt.Sprintf("the application gave %#v a second id", name), 1)
	}
	ids.reals[name], ids.specs[id] = id, name
}

// Forget ends the pairing of name, so that it and its id can be used again.
func (ids *IDs[S, R]) Forget(name S) {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	if id, ok := ids.reals[name]; ok {
		delete(ids.reals, name)
		delete(ids.specs, id)
	}
}

func (ids *IDs[S, R]) real(name S) (R, error) {
	id, ok := lookup(&ids.lock, ids.reals, name)
	if !ok {
		return id, fmt.Errorf("%#v has no id yet; call Bind in the action that creates it", name)
	}
	return id, nil
}

// Real returns the application's id for name. It fails the step if there is none.
func (ids *IDs[S, R]) Real(name S) R {
	id, err := ids.real(name)
	if err != nil {
		failStep(err.Error(), 1)
	}
	return id
}

// Spec returns the spec's name for id. It fails the step if there is none.
func (ids *IDs[S, R]) Spec(id R) S {
	name, ok := lookup(&ids.lock, ids.specs, id)
	if !ok {
		failStep("the application has an id that no step has bound to a name of the spec", 1)
	}
	return name
}
