package page_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
)

type vars = map[string]itf.Value

// steps returns a trace of n steps after step 0, all of one action.
func steps(g Gomega, action string, n int, state func(i int64) vars) []core.Step {
	var trace itf.Trace
	for i := range int64(n) + 1 {
		picks := itf.NewPicks(itf.NewRecord(vars{"to": itf.NewInt(i)}))
		next := itf.State{Vars: itf.NewRecord(state(i)), Action: itf.NewStr(action), Picks: picks}
		trace.States = append(trace.States, next)
	}
	all, err := core.View{}.Steps(&trace)
	g.Expect(err).NotTo(HaveOccurred())
	return all
}

func counter(i int64) vars {
	return vars{"m::lib::n": itf.NewInt(i), "seen": itf.NewSet(itf.NewInt(i)), "fixed": itf.NewStr("same")}
}

func render(g Gomega, p page.Page) string {
	var html strings.Builder
	g.Expect(page.Write(&html, p)).To(Succeed())
	return html.String()
}

var tag = regexp.MustCompile(`<[^>]*>`)

// words returns the text of the body, as a reader sees it with every fold open.
func words(html string) string {
	_, body, _ := strings.Cut(html, "<body>")
	return strings.Join(strings.Fields(tag.ReplaceAllString(body, " ")), " ")
}

func TestTimelineShowsWhatEachStepChanged(t *testing.T) {
	g := NewWithT(t)
	stopsAtOne := func(i int64) vars { return counter(min(i, 1)) }
	html := render(g, page.Page{Title: "count", Steps: steps(g, "move", 2, stopsAtOne)})
	g.Expect(words(html)).To(Equal("count 2 steps What each step changed in the spec " +
		"0 init (to: 0) initial state fixed &#34;same&#34; n 0 seen Set(0) " +
		"1 move (to: 1) 3 changes n 0 &rarr; 1 seen &minus; 0 seen + 1 " +
		"2 move (to: 2) no change"))
	g.Expect(html).NotTo(ContainSubstring(`class="fail`))
}

func TestTheRecordOfTheActionIsNoChange(t *testing.T) {
	g := NewWithT(t)
	html := render(g, page.Page{
		View: core.View{ActionPath: "log.action", NondetPath: "picks"},
		Steps: steps(g, "move", 1, func(i int64) vars {
			n := itf.NewInt(i)
			return vars{"m::log": itf.NewRecord(vars{"action": n, "size": n}), "m::picks": itf.NewRecord(vars{"to": n})}
		}),
	})
	g.Expect(words(html)).To(HaveSuffix("1 move (to: 1) 1 change log.size 0 &rarr; 1"))
}

func TestFailureSetsSpecAgainstApplication(t *testing.T) {
	g := NewWithT(t)
	html := render(g, page.Page{Steps: steps(g, "move", 3, counter), Failure: &page.Failure{
		Step: 2, Text: "the whole story", Differences: []page.Difference{{Path: "n", Spec: "2", App: "7", Was: "1"}},
	}})
	g.Expect(words(html)).To(HavePrefix("Failed at step 2 of 3 Step 2 move (to: 2) " +
		"Where Spec Application Before the step n 2 7 1 " +
		"The failure in full the whole story The spec's state after this step fixed &#34;same&#34; n 2 seen Set(2) "))
	g.Expect(words(html)).To(ContainSubstring("Steps that were not reached 3 move (to: 3)"))
	g.Expect(regexp.MustCompile(`<li[^>]*failed[^>]*>`).FindAllString(html, -1)).
		To(ConsistOf(`<li id="step-2" class="failed">`))
}

func TestFailureWithoutDifferencesOpensItsText(t *testing.T) {
	g := NewWithT(t)
	html := render(g, page.Page{Steps: steps(g, "move", 0, counter), Failure: &page.Failure{Text: "Init panicked"}})
	g.Expect(html).To(ContainSubstring("<details open><summary>The failure in full</summary><pre>Init panicked</pre>"))
	g.Expect(words(html)).NotTo(Or(ContainSubstring("Application"), ContainSubstring("not reached")))
}

func TestFailureOutsideTheTraceIsAnError(t *testing.T) {
	g := NewWithT(t)
	for _, step := range []int{-1, 2} {
		var html strings.Builder
		g.Expect(page.Write(&html, page.Page{Steps: steps(g, "move", 1, counter), Failure: &page.Failure{Step: step}})).
			To(MatchError(fmt.Sprintf("the failure is at step %d, and the trace has 2 states", step)))
		g.Expect(html.Len()).To(BeZero())
	}
}

func TestTextStaysTextAndNothingIsLoaded(t *testing.T) {
	g := NewWithT(t)
	tags := func(text string) []string {
		return tag.FindAllString(render(g, page.Page{
			Title: text,
			Steps: steps(g, text, 2, func(i int64) vars {
				return vars{text: itf.NewMap([2]itf.Value{itf.NewStr(text), itf.NewStr(fmt.Sprint(text, i))})}
			}),
			Failure: &page.Failure{
				Step: 1, Text: text, Differences: []page.Difference{{Path: text, Spec: text, App: text, Was: text}},
			},
		}), -1)
	}
	plain := tags("plain")
	g.Expect(tags(`</title></pre></td><h1 class="x">a & b</h1><!--`)).To(Equal(plain))
	g.Expect(plain).NotTo(ContainElement(MatchRegexp(`^<(script|link|img|iframe)|src=|href="[^#]`)))
	g.Expect(plain).To(ContainElement(ContainSubstring("default-src 'none'")))
}

func TestLongTraceIsFoldedAroundItsFailure(t *testing.T) {
	g := NewWithT(t)
	long := steps(g, "move", 5000, counter)
	html := render(g, page.Page{Steps: long, Failure: &page.Failure{Step: 3000}})
	g.Expect(strings.Count(html, "<li id=")).To(Equal(500))
	g.Expect(words(html)).To(And(
		ContainSubstring("2521 steps are left out 2541 move"), ContainSubstring("3020 move"),
		HaveSuffix("1980 steps are left out")))
	g.Expect(html).To(And(ContainSubstring("<b>2980</b><details>"), ContainSubstring("<b>3000</b><details open>")))

	g.Expect(words(render(g, page.Page{Steps: long}))).To(And(
		ContainSubstring("249 move"), ContainSubstring("4501 steps are left out 4751 move"),
		ContainSubstring("5000 move")))
}

func TestLargeValuesAreCutShort(t *testing.T) {
	g := NewWithT(t)
	huge := strings.Repeat("é", 100_000)
	html := render(g, page.Page{
		Title: huge,
		Steps: steps(g, huge, 2, func(i int64) vars {
			state := vars{"a": itf.NewStr(fmt.Sprint(i, huge))}
			for k := range 300 {
				state[fmt.Sprint("v", k)] = itf.NewInt(i)
			}
			return state
		}),
		Failure: &page.Failure{Step: 1, Text: huge, Differences: append(
			[]page.Difference{{Path: huge, Spec: huge, App: huge, Was: huge}},
			slices.Repeat([]page.Difference{{Path: "v0"}}, 99)...)},
	})
	g.Expect(len(html)).To(BeNumerically("<", 100_000))
	g.Expect(strings.ToValidUTF8(html, "")).To(HaveLen(len(html)))
	g.Expect(words(html)).To(And(
		ContainSubstring("and 291 more"), ContainSubstring("and 251 more"), ContainSubstring("and 50 more")))
}
