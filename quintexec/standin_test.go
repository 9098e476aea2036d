package quintexec_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/gofrs/flock"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// program writes a script that has this binary play a role.
func program(name, role string) string {
	return write(filepath.Join(home, name), fmt.Sprintf("#!/bin/sh\nSTAND_IN=%s STAND_IN_HOME=%s exec %s \"$@\"\n",
		shellescape.Quote(role), shellescape.Quote(home), shellescape.Quote(must(os.Executable()))))
}

// useStandIn makes a stand-in the only Quint, and writes the spec of request.
func useStandIn(version string) {
	setenv("QUINT_BIN=" + program("bin/quint", "quint "+version))
	write(request.File, "module m {}")
}

var request = quintexec.Simulation{File: "m.qnt", Traces: 4}

// script is what the stand-ins do from now on. With a zero one, they work.
type script struct {
	// Result is the --out file, Output is printed, and Code is the exit code.
	Result, Output string
	Code           int
	// Told is printed only without --out.
	Told string
	// Fault is one of the cases in playQuint.
	Fault string
	// RustOnly lets the typescript backend work.
	RustOnly bool
	// When, if set, lets the calls work that have no argument with it in.
	When string
}

func follow(s script) { write(filepath.Join(home, "script"), string(must(json.Marshal(s)))) }

// call is one start of a stand-in.
type call struct {
	Args              []string
	Dir, Temp, Locale string
}

func (c call) flag(name string) string {
	if at := slices.Index(c.Args, name); at >= 0 {
		return c.Args[at+1]
	}
	return ""
}

// calls returns those whose first argument is verb, or all for "".
func calls(verb string) (all []call) {
	text, _ := os.ReadFile(filepath.Join(home, "calls"))
	for line := range strings.Lines(string(text)) {
		var c call
		must(0, json.Unmarshal([]byte(line), &c))
		if verb == "" || c.Args[0] == verb {
			all = append(all, c)
		}
	}
	return all
}

// client returns a process, not yet started, that prints the traces of request.
func client() *exec.Cmd {
	cmd := exec.Command(must(os.Executable()))
	cmd.Env = append(os.Environ(), "STAND_IN=client")
	return cmd
}

// hanging reports whether the child of a hanging stand-in is alive.
func hanging() bool {
	lock := flock.New(filepath.Join(home, "alive"))
	defer lock.Close() //nolint:errcheck // it was only a probe
	return !must(lock.TryLock())
}

const patience = time.Minute

// killClient kills a client once its stand-in hangs, and sees the whole tree end.
func killClient() {
	GinkgoHelper()
	follow(script{Fault: "hang"})
	cmd := client()
	Expect(cmd.Start()).To(Succeed())
	DeferCleanup(func() { _ = cmd.Process.Kill() })
	Eventually(hanging, patience).Should(BeTrue())
	Expect(cmd.Process.Kill()).To(Succeed())
	Expect(cmd.Wait()).NotTo(Succeed())
	Eventually(hanging, patience).Should(BeFalse())
	follow(script{})
}

// play is the main function of a stand-in.
func play(role string) int {
	home = os.Getenv("STAND_IN_HOME")
	switch role {
	case "client":
		batch := must(new(quintexec.Runner).Simulate(context.Background(), request))
		for i := range batch.Len() {
			fmt.Println(string(must(batch.Read(context.Background(), i))))
		}
		return 0
	case "child":
		lock := flock.New(filepath.Join(home, "alive"))
		must(0, lock.Lock())
		time.Sleep(3 * patience)
		return must(0, lock.Close())
	case "evaluator": // passes the probe, and finds any other init disabled
		input := string(must(io.ReadAll(os.Stdin)))
		write(filepath.Join(home, "evaluator-input"), input)
		fmt.Printf(`{"status":%q,"errors":[],"bestTraces":[],"observingTraces":[],`+
			`"witnessingTraces":[],"violatedInvariants":[],"samples":1}`,
			map[bool]string{true: "ok", false: "violation"}[strings.Contains(input, "probe.qnt")])
		return 0
	}
	c := call{os.Args[1:], must(os.Getwd()), os.Getenv("TMPDIR"), os.Getenv("LC_ALL")}
	log := must(os.OpenFile(filepath.Join(home, "calls"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666))
	must(log.Write(append(must(json.Marshal(c)), '\n')))
	var s script
	if text, err := os.ReadFile(filepath.Join(home, "script")); err == nil {
		must(0, json.Unmarshal(text, &s))
	}
	if !strings.Contains(strings.Join(c.Args, " "), s.When) || s.RustOnly && c.flag("--backend") != "rust" {
		s = script{}
	}
	version, quint := strings.CutPrefix(role, "quint ")
	switch {
	case quint && c.Args[0] == "--version":
		fmt.Println(version)
		return 0
	case quint:
		if c.flag("--backend") == "rust" && !fetchEvaluator(s) {
			s = script{Code: 1, Result: rejection("[QNT516] Release v0.8.0 not found: TypeError: fetch failed")}
		}
		playQuint(c, s)
	default: // npm
		program(must(filepath.Rel(home, filepath.Join(c.Dir, "node_modules/.bin/quint"))), "quint 0.35.0")
	}
	if s.Fault == "hang" {
		child := exec.Command(must(os.Executable()))
		child.Env = append(os.Environ(), "STAND_IN=child")
		_ = child.Run()
	}
	fmt.Print(s.Output)
	return s.Code
}

const evaluatorFile = "rust-evaluator-v0.8.0/quint_evaluator"

// fetchEvaluator writes in place, as Quint does, and reports whether there is an evaluator.
func fetchEvaluator(s script) bool {
	file := filepath.Join(os.Getenv("QUINT_HOME"), evaluatorFile)
	_, err := os.Stat(file)
	switch {
	case err == nil:
	case s.Fault == "offline":
		return false
	case s.Fault == "hang":
		write(file, "half")
	default:
		write(file, "whole")
	}
	return true
}

// playQuint writes the files of a call. A trace holds its seed and its index.
func playQuint(c call, s script) {
	n, _ := strconv.Atoi(c.flag("--n-traces"))
	n = max(n, 1)
	for i := range n {
		trace := fmt.Sprintf(`{"#meta":{"status":"ok"},"states":[{"x":%q},{"x":"%d"}]}`, c.flag("--seed"), i)
		switch {
		case c.flag("--out-itf") == "", s.Fault == "no traces", s.Fault == "half" && i >= n/2:
			continue
		case s.Fault == "truncate" && i == n-1:
			trace = trace[:len(trace)/2]
		case s.Fault == "violate":
			trace = strings.Replace(trace, "ok", "violation", 1)
		}
		write(strings.NewReplacer("{seq}", strconv.Itoa(i), "{test}", "aTest").Replace(c.flag("--out-itf")), trace)
	}
	switch s.Fault {
	case "die":
		must(0, must(os.FindProcess(os.Getpid())).Kill())
	case "flood":
		for range 1024 {
			fmt.Print(strings.Repeat("noise\n", 4096))
		}
	case "edit":
		write(c.Args[1], "module edited {}")
	case "litter":
		write("_apalache-out/log", "")
		write(c.Temp+"/quint-tlc/states", "")
	}
	if s.Result == "" && s.Output == "" && s.Fault != "silent" {
		s.Result = `{"status":"ok","passed":["aTest"]}`
		if c.flag("--observation") != "" {
			s.Result = `{"status":"observed"}`
		}
	}
	if out := c.flag("--out"); out != "" && s.Result != "" {
		write(out, s.Result)
	} else if out == "" {
		fmt.Print(s.Told)
	}
}
