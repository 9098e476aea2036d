package qcginkgo

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/gotest"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// overrides are the settings that shape a trace from outside the code: from the
// environment, or from the run in which it last failed. Zero means not set.
type overrides struct {
	Seed                         string // in decimal
	Traces, MaxSteps, MaxSamples int
	Backend                      string
}

type count struct {
	variable string
	value    *int
}

func (o *overrides) counts() []count {
	return []count{{"QUINT_TRACES", &o.Traces}, {"QUINT_MAX_STEPS", &o.MaxSteps}, {"QUINT_MAX_SAMPLES", &o.MaxSamples}}
}

func readEnvironment() (o overrides, err error) {
	if text := os.Getenv("QUINT_SEED"); text != "" {
		digits, base := strings.ToLower(text), 10
		if hex, ok := strings.CutPrefix(digits, "0x"); ok {
			digits, base = hex, 16
		}
		seed, err := strconv.ParseUint(digits, base, 64)
		if err != nil {
			return o, fmt.Errorf("QUINT_SEED is %q; it must be a number of up to 64 bits, such as 42 or 0x2a", text)
		}
		o.Seed = strconv.FormatUint(seed, 10)
	}
	for _, c := range o.counts() {
		if text := os.Getenv(c.variable); text != "" {
			if *c.value, err = strconv.Atoi(text); err != nil || *c.value < 1 {
				return o, fmt.Errorf("%s is %q; it must be a whole number from 1 up", c.variable, text)
			}
		}
	}
	if o.Traces > maxEntries {
		return o, fmt.Errorf("QUINT_TRACES is %d; the limit is a million", o.Traces)
	}
	return o, nil
}

// environment returns the variables that set these overrides, and the others
// that shaped the trace.
func (o overrides) environment() (env []string) {
	add := func(name, value string) {
		if value != "" {
			env = append(env, name+"="+value)
		}
	}
	add("QUINT_SEED", o.Seed)
	add("QUINT_BACKEND", o.Backend)
	for _, c := range o.counts() {
		if *c.value != 0 {
			add(c.variable, strconv.Itoa(*c.value))
		}
	}
	add("QUINT_BIN", os.Getenv("QUINT_BIN"))
	add(quintexec.RetryVariable, os.Getenv(quintexec.RetryVariable))
	return env
}

func (o overrides) seedFor(s settings) uint64 {
	if seed, err := strconv.ParseUint(o.Seed, 10, 64); err == nil {
		return seed
	}
	if s.seed != nil {
		return *s.seed
	}
	return uint64(ginkgo.GinkgoRandomSeed())
}

func (o overrides) spec(s settings) quintexec.Spec {
	s.spec.File, s.spec.Backend = gotest.FromPackage(s.spec.File), cmp.Or(o.Backend, s.spec.Backend)
	return s.spec
}

func (o overrides) simulation(s settings, traces int) quintexec.Simulation {
	sim := quintexec.Simulation{
		Spec: o.spec(s), Seed: o.seedFor(s), Invariants: s.invariants, Reaching: s.reaching,
		Traces: cmp.Or(o.Traces, traces), MaxSteps: cmp.Or(o.MaxSteps, s.maxSteps), MaxSamples: o.MaxSamples,
	}
	if sim.MaxSamples == 0 && s.maxSamples != 0 { // scaled with the traces
		sim.MaxSamples = int(math.Ceil(float64(s.maxSamples) * float64(sim.Traces) / float64(traces)))
	}
	return sim
}
