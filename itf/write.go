package itf

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Encode returns the trace as ITF, with one state on each line. [Parse] gives it
// back, but for parts that are [Masked], which ITF cannot hold.
func (t *Trace) Encode() []byte {
	w := &writer{}
	w.raw(`{"#meta":{"format":"ITF"`)
	w.textMember("source", t.Source)
	w.textMember("status", t.Status)
	if t.HasCalls {
		w.key(formatKey)
		w.int(newestFormat)
	}
	w.raw(`},"vars":`)
	writeArray(w, t.variables(), w.text)
	if t.Params != nil {
		w.key("params")
		writeArray(w, t.Params, w.text)
	}
	if t.Loop >= 0 {
		w.key("loop")
		w.int(t.Loop)
	}
	w.raw(`,"states":[`)
	for i, s := range t.States {
		w.separate(i)
		w.raw("\n")
		w.state(i, s)
	}
	w.raw("\n]}\n")
	return w.out
}

// variables returns the names that the first state has.
func (t *Trace) variables() (names []string) {
	if len(t.States) == 0 {
		return nil
	}
	for name := range t.States[0].Vars.Fields() {
		names = append(names, name)
	}
	if t.States[0].Action.Kind() != Absent {
		names = append(names, "mbt::actionTaken", "mbt::nondetPicks")
	}
	return names
}

type writer struct{ out []byte }

func (w *writer) raw(text string) { w.out = append(w.out, text...) }

func (w *writer) int(n int) { w.out = strconv.AppendInt(w.out, int64(n), 10) }

// separate writes the comma that all but the first element have before them.
func (w *writer) separate(i int) {
	if i > 0 {
		w.raw(",")
	}
}

func (w *writer) text(s string) {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if strings.ContainsFunc(s, needsEscape) {
		quoted, _ := json.Marshal(s) // a string always encodes
		w.out = append(w.out, quoted...)
		return
	}
	w.raw(`"`)
	w.raw(s)
	w.raw(`"`)
}

// key starts a member of an object, other than its first.
func (w *writer) key(name string) {
	w.raw(",")
	w.text(name)
	w.raw(":")
}

func (w *writer) textMember(name, text string) {
	if text != "" {
		w.key(name)
		w.text(text)
	}
}

func (w *writer) flagMember(name string, set bool) {
	if set {
		w.key(name)
		w.raw("true")
	}
}

func writeArray[T any](w *writer, elements []T, write func(T)) {
	w.raw("[")
	for i, element := range elements {
		w.separate(i)
		write(element)
	}
	w.raw("]")
}

func writeArrayMember[T any](w *writer, name string, elements []T, write func(T)) {
	if len(elements) > 0 {
		w.key(name)
		writeArray(w, elements, write)
	}
}

func (w *writer) state(index int, s State) {
	w.raw(`{"#meta":{"index":`)
	w.int(index)
	writeArrayMember(w, callsKey, s.Calls, w.call)
	writeArrayMember(w, routeKey, s.Route, w.choice)
	writeArrayMember(w, refusedKey, s.Refused, w.call)
	w.raw("}")
	for name, v := range s.Vars.Fields() {
		w.key(name)
		w.value(v)
	}
	if s.Action.Kind() != Absent {
		w.key("mbt::actionTaken")
		w.value(s.Action)
		w.key("mbt::nondetPicks")
		w.picks(s.Picks)
	}
	w.raw("}")
}

func (w *writer) picks(picks Picks) {
	w.raw("{")
	count := 0
	for name, v := range picks.All() {
		w.separate(count)
		count++
		w.text(name)
		w.raw(":")
		if v.Kind() == Absent {
			w.variant("None", unit)
		} else {
			w.variant("Some", v)
		}
	}
	w.raw("}")
}

func (w *writer) call(c Call) {
	w.raw(`{"name":`)
	w.text(c.Name)
	if c.Kind != Action {
		w.textMember("kind", string(c.Kind))
	}
	w.flagMember("labels", c.Labels)
	w.flagMember("continued", c.Continued)
	writeArrayMember(w, "args", c.Args, w.named)
	writeArrayMember(w, "picks", c.Picks, w.named)
	writeArrayMember(w, "calls", c.Calls, w.call)
	if c.Guard != (Quote{}) {
		w.key("guard")
		w.quote(c.Guard)
	}
	w.raw("}")
}

func (w *writer) quote(q Quote) {
	w.raw(`{"node":`)
	w.int(q.Node)
	w.textMember("at", q.At)
	w.textMember("text", q.Text)
	w.raw("}")
}

func (w *writer) named(n Named) {
	w.raw("[")
	w.text(n.Name)
	w.raw(",")
	w.value(n.Value)
	w.raw("]")
}

func (w *writer) choice(c Choice) {
	w.raw(`{"place":`)
	w.int(c.Place)
	w.textMember("pick", c.Pick)
	w.flagMember("unused", c.Unused)
	w.key("value")
	w.value(c.Value)
	w.raw("}")
}

func (w *writer) value(v Value) {
	switch v.Kind() {
	case Bool:
		w.raw(strconv.FormatBool(v.Bool()))
	case Int:
		w.raw(`{"#bigint":"`)
		if small, fits := v.Int64(); fits {
			w.out = strconv.AppendInt(w.out, small, 10)
		} else {
			w.raw(v.n.str)
		}
		w.raw(`"}`)
	case Str:
		w.text(v.n.str)
	case List:
		writeArray(w, v.n.items, w.value)
	case Tuple:
		w.wrapped("#tup", v.n.items)
	case Set:
		w.wrapped("#set", v.n.items)
	case Map:
		w.entries(v.n.items)
	case Record:
		w.fields(v.n.items)
	case Variant:
		w.variant(v.Tag(), v.Payload())
	default:
		w.raw(`{"#unserializable":`)
		w.text(v.text(Unserializable))
		w.raw("}")
	}
}

func (w *writer) wrapped(key string, elements []Value) {
	w.raw("{")
	w.text(key)
	w.raw(":")
	writeArray(w, elements, w.value)
	w.raw("}")
}

func (w *writer) entries(items []Value) {
	w.raw(`{"#map":[`)
	for i := 0; i < len(items); i += 2 {
		w.separate(i)
		writeArray(w, items[i:i+2], w.value)
	}
	w.raw("]}")
}

func (w *writer) fields(items []Value) {
	w.raw("{")
	for i := 0; i < len(items); i += 2 {
		w.separate(i)
		w.value(items[i])
		w.raw(":")
		w.value(items[i+1])
	}
	w.raw("}")
}

func (w *writer) variant(tag string, payload Value) {
	w.raw(`{"tag":`)
	w.text(tag)
	w.key("value")
	w.value(payload)
	w.raw("}")
}
