package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// applyView does to the variables what StatePath and ActionPath do to a trace,
// and chooses both for a Choreo spec. Taken has the tags that a step can make.
func (o *Outline) applyView(taken []string) error {
	choreo := slices.IndexFunc(o.Variables, isChoreo)
	if choreo >= 0 && o.StatePath == "" && o.ActionPath == "" {
		o.viewChoreo(o.Variables[choreo])
	}
	if o.StatePath != "" {
		record, err := o.extract(o.StatePath, ir.Record, "a record")
		if err != nil {
			return fmt.Errorf("--state-path: %w", err)
		}
		o.Variables = slices.Concat(record.Fields, o.Variables)
	}
	if o.ActionPath == "" {
		return nil
	}
	sum, err := o.extract(o.ActionPath, ir.Sum, "a sum type with a tag for each action")
	if err != nil {
		return fmt.Errorf("--action-path: %w", err)
	}
	for _, tag := range sum.Fields {
		if slices.Contains(taken, tag.Name) {
			o.Actions = append(o.Actions, Action{Name: tag.Name, Params: payloadParams(tag.Type)})
		}
	}
	return nil
}

func isChoreo(v ir.Field) bool {
	has := func(field string) bool { return v.Type.Field(field) != nil }
	return v.Type.Kind == ir.Record && has("system") && has("messages") && has("extensions")
}

func (o *Outline) viewChoreo(v ir.Field) {
	o.StatePath = v.Name
	for _, f := range v.Type.Field("extensions").Fields {
		if f.Type.Kind == ir.Sum && itf.SameName(f.Name, "actionTaken") {
			o.ActionPath = "extensions." + f.Name
			o.note("this is a Choreo spec that records its actions, so they are taken from %s", o.ActionPath)
			return
		}
	}
	o.note("this is a Choreo spec, whose steps Quint does not name after their transitions; " +
		"tell them apart with ActionFrom, or record a variant in extensions.actionTaken")
}

func payloadParams(payload *ir.Type) (params []Param) {
	fields := payload.Fields
	if payload.Kind != ir.Record && !payload.IsUnit() {
		fields = []ir.Field{{Name: "value", Type: payload}}
	}
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	for _, f := range fields {
		params = append(params, Param{Field: f, Ambiguous: ambiguous(f.Name, names)})
	}
	return params
}

// extract takes the part at a path out of the variables.
func (o *Outline) extract(text string, kind ir.Kind, wanted string) (*ir.Type, error) {
	path, err := itf.ParsePath(text)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, v := range o.Variables {
		names = append(names, v.Name)
		if strings.HasSuffix(path[0].Name, "::"+v.Name) {
			path[0].Name = v.Name
		}
	}
	rest, part := cut(&ir.Type{Kind: ir.Record, Fields: o.Variables}, path)
	switch {
	case part == nil:
		return nil, fmt.Errorf("%s is no variable, and no field of one; the variables are %s",
			text, strings.Join(names, ", "))
	case part.Kind != kind:
		return nil, fmt.Errorf("%s is not %s", text, wanted)
	}
	o.Variables = rest.Fields
	return part, nil
}

// cut splits a record into the part at a path and the rest, in which no record
// is left empty. The part is nil if there is none.
func cut(record *ir.Type, path itf.Path) (rest, part *ir.Type) {
	rest = &ir.Type{Kind: ir.Record, Name: record.Name}
	for _, f := range record.Fields {
		if record.Kind == ir.Record && f.Name == path[0].Name {
			part = f.Type
			if len(path) == 1 {
				continue
			}
			f.Type, part = cut(f.Type, path[1:])
			if len(f.Type.Fields) == 0 {
				continue
			}
		}
		rest.Fields = append(rest.Fields, f)
	}
	return rest, part
}
