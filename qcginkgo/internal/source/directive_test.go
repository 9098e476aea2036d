package source

import (
	"fmt"
	"go/ast"
	"reflect"
	"strings"
	"testing"
)

func TestDirectives(t *testing.T) {
	for comment, want := range map[string]string{
		"//quint:init":                       "init [] []  false",
		"//quint:init picks=a,_":             "init [] [a _]  false",
		"//quint:halt ":                      "halt [] []  false",
		"//quint:action a,b c":               "action [a b c] []  false",
		"//quint:action a, b want=error":     "action [a b] []  true",
		"//quint:action\ta returns=r.out":    "action [a] [] r.out false",
		`//quint:state acked[("n2", 0)]`:     `state [acked[("n2", 0)]] []  false`,
		"// hint: state is guarded by mu":    "none",
		"// quit: halt the loop":             "none",
		"// Quint: a specification language": "none",
		"//lint:init":                        "none",
		"//quint2:action a":                  "none",
		"//go:generate quint":                "none",

		"//quint:acton a":                  `error: //quint:acton is no directive (did you mean "action"?)`,
		"//quint:Action a":                 "error: //quint:Action is no directive",
		"//quint:action=a":                 "error: //quint:action=a is no directive",
		"//quint:":                         "error: //quint: is no directive",
		"// quint:action a":                "error: a directive has no spaces",
		"//quint: action a":                "error: a directive has no spaces",
		"//quint :action a":                "error: a directive has no spaces",
		"/*quint:action a*/":               "error: a directive has no spaces",
		"// Quint:action a":                "error: Quint:action is not read; write //quint:action",
		"//qunit:action a":                 "error: qunit:action is not read",
		"//qint:state n":                   "error: qint:state is not read",
		"//quint:action":                   "error: //quint:action needs the name",
		"//quint:state":                    "error: //quint:state needs the name",
		"//quint:init now":                 `error: init does not take "now"`,
		"//quint:halt picks=a":             `error: halt does not take "picks=a"`,
		"//quint:action a pick=b":          `error: action does not take "pick=b"`,
		"//quint:action a want=nil":        `error: action does not take "want=nil"`,
		"//quint:action a picks=b picks=c": `error: action does not take "picks=c"`,
		"//quint:action a picks=b, c":      "error: picks=b, lacks a name",
	} {
		got := "none"
		if a, err := parseDirective(&ast.Comment{Text: comment}, DefaultPrefix); err != nil {
			_, reason, _ := strings.Cut(err.Error(), ": ")
			got = "error: " + reason
		} else if a != nil {
			got = fmt.Sprintf("%s %v %v %s %v", a.Verb, a.Names, a.Picks, a.Returns, a.WantError)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", comment, got, want)
		}
	}
}

func TestMalformedTags(t *testing.T) {
	for tag, want := range map[reflect.StructTag]bool{
		`quint: "n"`:           true,
		`quint:n`:              true,
		`json:"n",quint:"n"`:   true,
		`Quint:"n"`:            true,
		`qunit:"n"`:            true,
		`quint2:"n"`:           false,
		`doc:"see \" quint:x"`: false,
	} {
		if meansPrefix(tag, DefaultPrefix) != want {
			t.Errorf("`%s`: want %v", tag, want)
		}
	}
}
