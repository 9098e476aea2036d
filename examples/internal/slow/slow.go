// Package slow keeps slow and broad tests out of an ordinary run.
package slow

import (
	"os"

	"github.com/onsi/ginkgo/v2"
)

// Thorough reports whether THOROUGH is set, which asks for the slow tests too.
func Thorough() bool { return os.Getenv("THOROUGH") != "" }

// SkipUnlessThorough skips the running spec unless THOROUGH is set.
func SkipUnlessThorough() {
	ginkgo.GinkgoHelper()
	if !Thorough() {
		ginkgo.Skip("it is slow; set THOROUGH=1 to run it")
	}
}
