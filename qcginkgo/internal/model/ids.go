package model

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// IDs pairs the spec's names for things, of type S, with the application's ids,
// of type R. It is safe for concurrent use.
type IDs[S, R comparable] struct {
	lock  sync.Mutex
	reals map[S]R
	specs map[R]S
}

// DeclareIDs declares a mapping that is emptied before each trace. If R is a
// named type, the driver translates it wherever it stands.
func DeclareIDs[S, R comparable](s *Scope, c Call) (*IDs[S, R], error) {
	ids := &IDs[S, R]{reals: map[S]R{}, specs: map[R]S{}}
	t := reflect.TypeFor[R]()
	named := t.PkgPath() != ""
	if named && t == reflect.TypeFor[S]() {
		return nil, fmt.Errorf("The spec's names and the real ids are both of type %s, so they cannot be told apart. "+
			"Use a plain string or int for the spec's.", t)
	}
	err := s.declare(&declaration{call: c, add: func(d *Driver) { d.resets = append(d.resets, ids.reset) }})
	if err != nil || !named {
		return ids, err
	}
	return ids, s.declare(&declaration{what: "The mapping of " + t.String(), call: c, add: func(d *Driver) {
		d.Codec.Translations = append(d.Codec.Translations, ids.translation(&d.Codec))
	}})
}

func (ids *IDs[S, R]) translation(codec *itf.Codec) itf.Translation {
	return itf.Translation{
		Type: reflect.TypeFor[R](),
		ToSpec: func(id any) (any, error) {
			name, err := ids.Spec(id.(R))
			if err != nil {
				return itf.NewVariant("UnboundID", itf.NewStr("call Bind")), nil
			}
			return name, nil
		},
		FromSpec: func(v itf.Value) (any, error) {
			var name S
			if err := codec.Unmarshal(v, &name); err != nil {
				return nil, err
			}
			return ids.Real(name)
		},
	}
}

func (ids *IDs[S, R]) reset() {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	clear(ids.reals)
	clear(ids.specs)
}

// Bind pairs a name and an id, unless either is paired with another.
func (ids *IDs[S, R]) Bind(name S, id R) error {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	if other, ok := ids.specs[id]; ok && other != name {
		return fmt.Errorf("the application gave %#v the id that %#v already has", name, other)
	}
	if other, ok := ids.reals[name]; ok && other != id {
		return fmt.Errorf("the application gave %#v a second id", name)
	}
	ids.reals[name], ids.specs[id] = id, name
	return nil
}

// Forget ends the pairing of a name.
func (ids *IDs[S, R]) Forget(name S) {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	if id, ok := ids.reals[name]; ok {
		delete(ids.reals, name)
		delete(ids.specs, id)
	}
}

// Real returns the application's id for a name.
func (ids *IDs[S, R]) Real(name S) (R, error) {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	id, ok := ids.reals[name]
	if !ok {
		return id, fmt.Errorf("%#v has no id yet; call Bind in the action that creates it", name)
	}
	return id, nil
}

// Spec returns the spec's name for an id.
func (ids *IDs[S, R]) Spec(id R) (S, error) {
	ids.lock.Lock()
	defer ids.lock.Unlock()
	name, ok := ids.specs[id]
	if !ok {
		return name, errors.New("the application has an id that no step has bound to a name of the spec")
	}
	return name, nil
}
