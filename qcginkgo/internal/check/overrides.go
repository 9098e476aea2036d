package check

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/explore"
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
	o.Seed, err = readSeed(os.Getenv("QUINT_SEED"))
	if err != nil {
		return o, err
	}
	for _, c := range o.counts() {
		text := os.Getenv(c.variable)
		if text == "" {
			continue
		}
		*c.value, err = strconv.Atoi(text)
		if err != nil || *c.value < 1 {
			return o, fmt.Errorf("%s is %q; it must be a whole number from 1 up", c.variable, text)
		}
	}
	if o.Traces > maxTraces {
		return o, fmt.Errorf("QUINT_TRACES is %d; the limit is a million", o.Traces)
	}
	return o, nil
}

// readSeed returns a seed in decimal, from one in decimal or hex.
func readSeed(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	digits, base := strings.ToLower(text), 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	seed, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		return "", fmt.Errorf("QUINT_SEED is %q; it must be a number of up to 64 bits, such as 42 or 0x2a", text)
	}
	return strconv.FormatUint(seed, 10), nil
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

// seed returns the overriding seed, or else the table's own, or else the suite's.
func (t *Table) seed(o overrides) uint64 {
	seed, err := strconv.ParseUint(o.Seed, 10, 64)
	switch {
	case err == nil:
		return seed
	case t.Settings.Seed != nil:
		return *t.Settings.Seed
	case t.Kind.Steady && !t.suite.config.Repeats:
		return explore.DefaultSeed
	}
	return uint64(t.suite.config.Seed)
}

// spec returns what Quint is to run for the table.
func (t *Table) spec(o overrides) quintexec.Spec {
	spec := t.Settings.Spec
	spec.Backend = cmp.Or(o.Backend, spec.Backend)
	return spec
}

// steering returns the spec that Quint is to steer for the table.
func (t *Table) steering(o overrides) quintexec.Steering {
	return quintexec.Steering{Spec: t.spec(o), Invariants: t.Settings.Invariants}
}

// defaultShrinkTime is the time allowed for each cause.
const defaultShrinkTime = 30 * time.Second

// readShrinkTime reads QUINT_SHRINK. It returns 0 for off.
func readShrinkTime(text string) (time.Duration, error) {
	switch text {
	case "":
		return defaultShrinkTime, nil
	case "off":
		return 0, nil
	}
	allowed, err := time.ParseDuration(text)
	if err != nil || allowed < 0 {
		return 0, fmt.Errorf("QUINT_SHRINK is %q; it must be a time such as 30s or 2m, or off", text)
	}
	return allowed, nil
}
