package itf_test

import (
	"errors"
	"reflect"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// An application's types, none of which is named as in its spec.
type (
	phase  uint8
	limits struct{ max int }
	server struct {
		Owner  string
		Admin  string
		phase  phase
		limits *limits
	}
	seat   struct{ Fork, Spare, Diner int }
	insert struct{ Keys []string }
	status struct{ Term *int }
	node   struct {
		term   int
		broken bool
	}
)

const (
	following phase = iota
	probing
	campaigning
	leading
	stopped
)

func (*insert) isOp() {}
func (phase) isOp()   {}

func (n *node) Status() status { return status{&n.term} }
func (n *node) Step(int)       {}

func (n *node) Log() ([]int, error) {
	if n.broken {
		return nil, errors.New("the disk is gone")
	}
	return []int{n.term}, nil
}

func namingCodec(g Gomega) *itf.Codec {
	codec := new(itf.Codec)
	g.Expect(errors.Join(
		codec.NameFields(reflect.TypeFor[server](), map[string]string{
			"admin": "Owner", "deputy": "Admin", "role": "phase", "cap": "limits.max",
		}),
		codec.NameFields(reflect.TypeFor[seat](), map[string]string{"_1": "Diner", "_2": "Fork"}),
		codec.NameFields(reflect.TypeFor[*node](), map[string]string{"epoch": "Status().Term", "log": "Log()"}),
		codec.NameTags(map[phase]string{
			following: "Follower", probing: "Candidate", campaigning: "Candidate", leading: "Leader",
		}),
		codec.NameTags(map[op]string{&insert{}: "Add"}),
	)).To(Succeed())
	return codec
}

// Each row must decode to its Go value, agree with it, and not agree with the other.
func TestNamesServeBothWays(t *testing.T) {
	for _, row := range []struct {
		spec        string
		same, other any
	}{
		{`{ admin: "a", deputy: "b" }`, server{Owner: "a", Admin: "b"}, server{Owner: "b", Admin: "a"}},
		{`{ cap: 3 }`, server{limits: &limits{3}}, server{limits: &limits{4}}},
		{`{ role: Leader }`, server{phase: leading}, server{phase: following}},
		{`"Leader"`, leading, stopped},
		{`Follower`, following, stopped},
		{`Some(Leader)`, new(leading), new(following)},
		{`Set((1, 2))`, map[seat]bool{{Diner: 1, Fork: 2}: true}, []seat{{Diner: 2, Fork: 1}}},
		{`[Add(["k"]), Leader]`, []op{&insert{[]string{"k"}}, leading}, []op{leading, leading}},
	} {
		t.Run(row.spec, func(t *testing.T) {
			g := NewWithT(t)
			codec, spec, target := namingCodec(g), literal(row.spec), reflect.New(reflect.TypeOf(row.same))
			g.Expect(codec.Unmarshal(spec, target.Interface())).To(Succeed())
			g.Expect(target.Elem().Interface()).To(Equal(row.same))
			g.Expect(codec.Marshal(row.same, spec)).To(Satisfy(spec.Equal))
			g.Expect(codec.Marshal(row.other, spec)).NotTo(Satisfy(spec.Equal))
		})
	}
}

func TestAMethodStandsForAField(t *testing.T) {
	g := NewWithT(t)
	codec, spec := namingCodec(g), literal(`Map(1 -> { epoch: 2, log: [2] })`)
	g.Expect(codec.Marshal(map[int]*node{1: {term: 2}}, spec)).To(Satisfy(spec.Equal))
	g.Expect(codec.Marshal(map[int]node{1: {term: 3}}, spec)).To(
		HaveField("String()", `Map(1 -> { epoch: 3, log: [3] })`),
	)
	_, err := codec.Marshal(map[int]*node{1: {broken: true}}, spec)
	g.Expect(err).To(MatchError("[1].log: the disk is gone"))
	g.Expect(codec.Unmarshal(spec, new(map[int]node))).To(
		MatchError(HavePrefix("[1].epoch: itf_test.node gives it by a method")),
	)
}

func TestATableOfTagsNeedNotBeOneToOne(t *testing.T) {
	g := NewWithT(t)
	codec, spec := namingCodec(g), literal(`[Candidate, Candidate, Leader]`)
	g.Expect(codec.Marshal([]phase{probing, campaigning, stopped}, spec)).To(
		HaveField("String()", "[Candidate, Candidate, <Go: itf_test.phase(4), which has no tag>]"))
	g.Expect(codec.Unmarshal(literal(`Candidate`), new(phase))).To(
		MatchError("2 constants of itf_test.phase stand for Candidate; take it as a string, and choose one"))
	g.Expect(codec.Unmarshal(literal(`Learner`), new(phase))).To(
		MatchError(
			HaveSuffix("stands for Learner; add one to its table of tags, which has Candidate, Follower, Leader"),
		))
}

func TestNamesStayInTheirCodec(t *testing.T) {
	g := NewWithT(t)
	outer, spec := namingCodec(g), literal(`{ admin: "a" }`)
	inner := *outer
	g.Expect(inner.NameFields(reflect.TypeFor[server](), map[string]string{"admin": "Admin"})).To(Succeed())
	g.Expect(outer.Marshal(server{Owner: "a"}, spec)).To(Satisfy(spec.Equal))
	g.Expect(inner.Marshal(server{Admin: "a"}, spec)).To(Satisfy(spec.Equal))
	g.Expect(itf.Marshal(server{Admin: "a"}, spec)).To(Satisfy(spec.Equal))
}

func TestBadTablesAreRefused(t *testing.T) {
	fields := func(x any, name, selector string) error {
		return new(itf.Codec).NameFields(reflect.TypeOf(x), map[string]string{name: selector})
	}
	for want, err := range map[string]error{
		`has no field Ownr; it has Owner, Admin, phase, limits`: fields(server{}, "a", "Ownr"),
		"Status is a method of itf_test.node; write Status()": fields(
			node{}, "a", "Status.Term",
		),
		"has no exported method term":   fields(node{}, "a", "term()"),
		"must take nothing":             fields(node{}, "a", "Step()"),
		"int is no struct":              fields(0, "a", "b"),
		"the table lacks _1":            fields(seat{}, "_2", "Fork"),
		"expected a map from constants": new(itf.Codec).NameTags([]phase{leading}),
		"has no type of its own":        new(itf.Codec).NameTags(map[int]string{1: "A"}),
		"is a pointer": new(itf.Codec).NameTags(
			map[*insert]string{{}: "A"},
		),
	} {
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestOnlyAnInputMayBePartial(t *testing.T) {
	g := NewWithT(t)
	codec, spec := new(itf.Codec), literal(`[{ x: 1, y: 2, z: 3 }]`)
	var points []point
	g.Expect(codec.UnmarshalInput(spec, &points)).To(Succeed())
	g.Expect(points).To(Equal([]point{{1, 2}}))
	g.Expect(codec.Unmarshal(spec, &points)).To(MatchError(HavePrefix("[0].z: itf_test.point has no field")))
	g.Expect(codec.UnmarshalInput(spec, new([]base))).To(MatchError(HavePrefix("[0].x: itf_test.base has no field")))

	var part struct{ Value int }
	g.Expect(codec.UnmarshalInput(literal(`red(4)`), &part)).To(Succeed())
	g.Expect(part.Value).To(Equal(4))
}

type (
	retry struct {
		role
		count int
	}
	alias struct{ role }
)

func (retry) isOp() {}

func (alias) String() string { return "Standby" }

func TestAnEmbeddedStringerIsNoTag(t *testing.T) {
	g := NewWithT(t)
	spec := literal(`[Primary]`)
	g.Expect(itf.Marshal([]op{retry{count: 2}}, spec)).To(HaveField("String()", "[Retry({ count: 2, role: Primary })]"))
	g.Expect(itf.Marshal([]*retry{{}}, spec)).NotTo(Satisfy(spec.Equal))
	g.Expect(itf.Unmarshal(spec, new([]op), retry{})).To(MatchError(ContainSubstring("no type that implements")))
	g.Expect(itf.Marshal(alias{role: 0}, literal(`Standby`))).To(Satisfy(literal(`Standby`).Equal))
}
