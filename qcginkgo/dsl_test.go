package qcginkgo_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// dslRun runs a fixture beside its source, as go test would.
func dslRun(fixture string, args ...string) outcome {
	GinkgoHelper()
	self, err := os.Executable()
	Expect(err).NotTo(HaveOccurred())
	scratch := GinkgoT().TempDir()
	report := filepath.Join(scratch, "report.json")
	cmd := exec.Command(self,
		append([]string{"-test.run=TestQcginkgo", "-ginkgo.no-color", "-ginkgo.json-report=" + report}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(QUINT|GINKGO)_`).MatchString)
	cmd.Env = append(cmd.Env, "FIXTURE="+fixture, "DSL_SCRATCH="+scratch, "QUINT_CACHE="+scratch,
		"GORACE=atexit_sleep_ms=0")
	output, _ := cmd.CombinedOutput()
	Expect(cmd.ProcessState).NotTo(BeNil())
	GinkgoWriter.Printf("%s", output)
	o := outcome{code: cmd.ProcessState.ExitCode(), output: string(output)}
	var suites []types.Report
	if text, err := os.ReadFile(report); err == nil && json.Unmarshal(text, &suites) == nil {
		o.report = suites[0]
	}
	return o
}

// dslTrace writes a trace for a fixture. Each line is a state: the action, then
// the picks and the variables as JSON objects. A null pick was not made.
func dslTrace(lines string) string {
	var states []map[string]any
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		action, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		var picks, state map[string]any
		decoder := json.NewDecoder(strings.NewReader(rest))
		if decoder.Decode(&picks) != nil || decoder.Decode(&state) != nil {
			panic("malformed state: " + line)
		}
		for name, pick := range picks {
			if picks[name] = map[string]any{"tag": "Some", "value": pick}; pick == nil {
				picks[name] = map[string]any{"tag": "None", "value": json.RawMessage(`{"#tup":[]}`)}
			}
		}
		state["mbt::actionTaken"], state["mbt::nondetPicks"] = action, picks
		states = append(states, state)
	}
	text, _ := json.Marshal(map[string]any{"states": states})
	dir, err := os.MkdirTemp(os.Getenv("DSL_SCRATCH"), "")
	file := filepath.Join(dir, "t.itf.json")
	if err != nil || os.WriteFile(file, text, 0o666) != nil {
		panic("cannot write " + file)
	}
	return file
}

// dslModel declares a model of one trace.
func dslModel(name, trace string, body func(), options ...any) {
	DescribeModel(name, FailuresDir(""), options, func() {
		body()
		CommittedTraces(dslTrace(trace))
	})
}

// dslCases tests the entries of a fixture. Those whose text has the word "fails"
// must fail as testdata/golden/dsl/name.txt says, and the others must pass.
func dslCases(name string, declare func()) bool { //nolint:unparam // the result lets it stand in a var
	fixture("dsl-"+name, declare)
	return describe("DSL: "+name, func() {
		It("passes and fails as each model says", func() {
			o := dslRun("dsl-" + name)
			var failures []string
			for _, spec := range o.report.SpecReports.WithLeafNodeType(types.NodeTypeIt) {
				text := strings.TrimSuffix(spec.FullText(), " committed t.itf.json")
				if !slices.Contains(strings.Fields(text), "fails") {
					Expect(spec.State).To(Equal(types.SpecStatePassed), "%s\n%s", text, spec.Failure.Message)
					continue
				}
				Expect(spec.State).To(Equal(types.SpecStateFailed), text)
				failures = append(failures, "### "+text+"\n"+dslExplain(spec.Failure))
			}
			Expect(failures).NotTo(BeEmpty())
			slices.Sort(failures)
			expectGolden("dsl/"+name, strings.Join(failures, "\n\n"))
		})
	})
}

var (
	dslFooter = regexp.MustCompile(`(?s)\s+trace +/.*`)
	dslPlace  = regexp.MustCompile(`(?m)^  (?:handler|reader) +(\S+):(\d+)$`)
	dslFrame  = regexp.MustCompile(`(?m)(at \S+\.go:\d+) \S+$`)
)

// dslExplain returns a failure without what varies, and with the code that each place points at.
func dslExplain(f types.Failure) string {
	code := func(file string, line int) string {
		text := strings.TrimSpace(types.CodeLocation{FileName: file, LineNumber: line}.ContentsOfLine())
		return fmt.Sprintf("  <- %.60s", strings.Join(strings.Fields(text), " "))
	}
	text := dslFrame.ReplaceAllString(dslFooter.ReplaceAllString(f.Message, ""), "$1")
	text = dslPlace.ReplaceAllStringFunc(text, func(row string) string {
		match := dslPlace.FindStringSubmatch(row)
		line, _ := strconv.Atoi(match[2])
		return row + strings.TrimRight(code(match[1], line), " ")
	})
	if file := filepath.Base(f.Location.FileName); strings.HasSuffix(file, "_test.go") {
		text += "\n  failed at  " + file + strings.TrimRight(code(file, f.Location.LineNumber), " ")
	}
	return text
}

// dslRefusals tests fixtures that must stop the suite as testdata/golden/dsl/name.txt
// says. Each is the body of a container, or of a model if inModel is set.
func dslRefusals(name string, inModel bool, bodies ...func()) bool { //nolint:unparam // the result lets it stand in a var
	for i, body := range bodies {
		fixture(fmt.Sprint("dsl-", name, i), func() {
			if inModel {
				dslModel("m", dslCounting, body)
			} else {
				body()
			}
		})
	}
	return describe("DSL: "+name, func() {
		It("stops the suite at the line of each mistake", func() {
			var errors []string
			for i := range bodies {
				o := dslRun(fmt.Sprint("dsl-", name, i))
				Expect(o.code).To(Equal(1), "case %d", i)
				match := dslRefusal.FindStringSubmatch(dslColour.ReplaceAllString(o.output, ""))
				Expect(match).NotTo(BeNil(), "case %d", i)
				line, _ := strconv.Atoi(match[3])
				file := match[2]
				code := strings.TrimSpace(types.CodeLocation{FileName: file, LineNumber: line}.ContentsOfLine())
				errors = append(errors, fmt.Sprintf("%s\n%s\n%s:%d\n  %s", match[1], code, file, line,
					strings.Join(strings.Fields(match[4]), " ")))
			}
			expectGolden("dsl/"+name, strings.Join(errors, "\n\n"))
		})
	})
}

// dslColour matches what an error has if it comes before Ginkgo reads its flags.
var dslColour = regexp.MustCompile(`\x1b\[[\d;]*m`)

// dslRefusal matches the heading, the place within this package, and the message.
// Under -trimpath Ginkgo cannot quote the line between the first two.
var dslRefusal = regexp.MustCompile(`(?m)(Invalid \w+)\n(?:.*\n)?.*/qcginkgo/(\S+):(\d+)\n((?:  .*\n)+)`)

// dslCounting is a trace in which n follows by, and would not follow other.
const dslCounting = `
	init {"by":null,"other":null} {"n":0}
	add  {"by":2,"other":7}       {"n":2}
	add  {"by":3,"other":null}    {"n":5}`

// dslCounter declares all that dslCounting needs but its action.
func dslCounter() *int {
	n := new(int)
	Init(func() { *n = 0 })
	State("n", func() int { return *n })
	return n
}
