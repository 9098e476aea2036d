package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// applyView does to the variables what StatePath and ActionPath do to a trace,
// and chooses both for a Choreo spec. Taken has the tags that a step can make.
func (o *Outline) applyView(taken map[string]bool) error {
	choreo := slices.IndexFunc(o.Variables, func(v Field) bool {
		return v.Type.Kind == Record && v.Type.Field("system") != nil && v.Type.Field("messages") != nil && v.Type.Field("extensions") != nil
	})
	if choreo >= 0 && o.StatePath == "" && o.ActionPath == "" {
		o.viewChoreo(o.Variables[choreo])
	}
	if o.StatePath != "" {
		record, err := o.extract(o.StatePath, Record, "a record")
		if err != nil {
			return fmt.Errorf("--state-path: %w", err)
		}
		o.Variables = slices.Concat(record.Fields, o.Variables)
	}
	if o.ActionPath == "" {
		return nil
	}
	sum, err := o.extract(o.ActionPath, Sum, "a sum type with a tag for each action")
	if err != nil {
		return fmt.Errorf("--action-path: %w", err)
	}
	for _, tag := range sum.Fields {
		if taken[tag.Name] {
			o.Actions = append(o.Actions, Action{Name: tag.Name, Picks: payloadPicks(tag.Type)})
		}
	}
	return nil
}

func (o *Outline) viewChoreo(v Field) {
	o.StatePath = v.Name
	for _, f := range v.Type.Field("extensions").Fields {
		if f.Type.Kind == Sum && itf.SameName(f.Name, "actionTaken") {
			o.ActionPath = "extensions." + f.Name
			o.note("this is a Choreo spec that records its actions, so they are taken from %s", o.ActionPath)
			return
		}
	}
	o.note("this is a Choreo spec, whose steps Quint does not name after their transitions; " +
		"tell them apart with ActionFrom, or record a variant in extensions.actionTaken")
}

func payloadPicks(payload *Type) (picks []Pick) {
	fields := payload.Fields
	if payload.Kind != Record && !payload.IsUnit() {
		fields = []Field{{"value", payload}}
	}
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	for _, f := range fields {
		picks = append(picks, Pick{Field: f, Ambiguous: ambiguous(f.Name, names)})
	}
	return picks
}

// extract takes the part at a path out of the variables.
func (o *Outline) extract(text string, kind Kind, wanted string) (*Type, error) {
	path, err := itf.ParsePath(text)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, v := range o.Variables {
		if names = append(names, v.Name); strings.HasSuffix(path[0].Name, "::"+v.Name) {
			path[0].Name = v.Name
		}
	}
	rest, part := cut(&Type{Kind: Record, Fields: o.Variables}, path)
	switch {
	case part == nil:
		return nil, fmt.Errorf("%s is no variable, and no field of one; the variables are %s", text, strings.Join(names, ", "))
	case part.Kind != kind:
		return nil, fmt.Errorf("%s is not %s", text, wanted)
	}
	o.Variables = rest.Fields
	return part, nil
}

// cut splits a record into the part at a path and the rest, in which no record
// is left empty. The part is nil if there is none.
func cut(record *Type, path itf.Path) (rest, part *Type) {
	rest = &Type{Kind: Record, Name: record.Name}
	for _, f := range record.Fields {
		if record.Kind == Record && f.Name == path[0].Name {
			if part = f.Type; len(path) == 1 {
				continue
			}
			if f.Type, part = cut(f.Type, path[1:]); len(f.Type.Fields) == 0 {
				continue
			}
		}
		rest.Fields = append(rest.Fields, f)
	}
	return rest, part
}
