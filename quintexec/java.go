package quintexec

import (
	"context"
	"regexp"
	"strconv"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/proc"
)

// oldestJava is what Quint's Apalache needs. TLC is part of the same download.
const oldestJava = 21

// javaVersion matches version "21.0.4", and version "1.8.0", which is Java 8.
var javaVersion = regexp.MustCompile(`version "(?:1\.)?(\d+)`)

// Java returns the program that Apalache and TLC would run on, and its major
// version. The error says why it will not do, which Quint itself does not.
func (q *Quint) Java(ctx context.Context) (path string, version int, err error) {
	const advice = "; Apalache and TLC need Java %d or newer as the first java on PATH"
	path, err = q.env.program("java")
	if err != nil {
		return "", 0, errorf(ErrChecker, "there is no java"+advice, oldestJava)
	}
	exit, err := proc.Run(ctx, q.env.dir, q.env.vars, path, "-version")
	if ctx.Err() != nil {
		return "", 0, context.Cause(ctx)
	}
	match := javaVersion.FindStringSubmatch(exit.Output)
	if err != nil || exit.Code != 0 || match == nil {
		e := errorf(ErrChecker, "%s does not answer -version as Java does"+advice, path, oldestJava)
		e.Output = exit.Output
		return "", 0, e
	}
	version, _ = strconv.Atoi(match[1])
	if version < oldestJava {
		return "", 0, errorf(ErrChecker, "%s is Java %d"+advice, path, version, oldestJava)
	}
	return path, version, nil
}
