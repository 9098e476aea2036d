package itf

// overlay masks in v what is masked in like.
func overlay(v, like Value) Value {
	if like.Kind() == Record {
		v = v.AsRecord()
	}
	switch {
	case like.Kind() == Masked || v.Equal(like):
		return like
	case v.Kind() != like.Kind():
		return v
	case v.Kind() == Record:
		return overlayRecord(v, like)
	case v.Kind() == Set:
		return overlaySet(v, like)
	}
	return v.Transform(func(at Segment, child Value) Value { return overlay(child, like.Child(at)) })
}

// overlayRecord also adds the masked fields that v lacks.
func overlayRecord(v, like Value) Value {
	fields := map[string]Value{}
	for name, field := range like.Fields() {
		if field == mask {
			fields[name] = mask
		}
	}
	for name, field := range v.Fields() {
		fields[name] = overlay(field, like.Field(name))
	}
	return NewRecord(fields)
}

// overlaySet masks each element in a way that gives it a counterpart, if one does.
func overlaySet(v, like Value) Value {
	guides := like.n.guides()
	return v.Transform(func(_ Segment, element Value) Value {
		for _, guide := range guides {
			masked := overlay(element, like.At(guide))
			if like.n.find(masked, nil) >= 0 {
				return masked
			}
		}
		return element
	})
}
