package model

// NestedAction is a handler that is declared in a container within a model.
type NestedAction struct {
	Name  string
	At    Location
	Scope *Scope
}

// NestedActions returns those that are declared by name in the scope or around it.
func (s *Scope) NestedActions() (actions []NestedAction) {
	for ; s.Parent != nil; s = s.Parent {
		for _, d := range s.declarations {
			if d.action != "" && !d.annotated {
				actions = append(actions, NestedAction{d.action, d.call.At, s})
			}
		}
	}
	return actions
}
