package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// DefaultPrefix is the key of tags, and the first word of directives.
const DefaultPrefix = "quint"

// Annotation is a directive on a function or method, or a tag on a field.
type Annotation struct {
	// Verb is "action", "state", "init" or "halt".
	Verb string
	// Names are an action's names, or a state's one path, which may be "*".
	Names []string
	// Picks is nil unless the directive has picks=.
	Picks     []string
	Chooses   []string
	Returns   string
	WantError bool
	Refuses   bool

	// Func and Parameters are the name of the function or method, and of its parameters.
	Func       string
	Parameters []string
	// Field is the path to a tagged field, through structs and pointers to them.
	Field []int

	At token.Position
}

// Error is a fault in an annotation.
type Error struct {
	At     token.Position
	Reason string
}

func (e *Error) Error() string { return Display(e.At.Filename, e.At.Line) + ": " + e.Reason }

func errorAt(pos token.Pos, format string, args ...any) error {
	return &Error{positions.Position(pos), fmt.Sprintf(format, args...)}
}

var (
	verbs = []string{"action", "state", "init", "halt"}
	// directiveLike matches what may be meant as a directive: a prefix, a verb, and the rest.
	directiveLike = regexp.MustCompile(`^/[/*]\s*([\w-]+)\s*:\s*(\w*)(.*)`)
)

// isSlip reports whether a word is the usual prefix with one wrong letter, or with
// its letters out of order. Any other word, quint2 included, may be another scan's.
func isSlip(word, prefix string) bool {
	if prefix != DefaultPrefix || strings.HasPrefix(word, prefix) {
		return false
	}
	sameLetters := slices.Equal(sortedLetters(word), sortedLetters(prefix))
	return sameLetters || levenshtein.ComputeDistance(word, prefix) == 1
}

func sortedLetters(word string) []string { return slices.Sorted(strings.SplitSeq(word, "")) }

// parseDirective returns nil for a comment that is no directive under the prefix.
func parseDirective(c *ast.Comment, prefix string) (*Annotation, error) {
	match := directiveLike.FindStringSubmatch(c.Text)
	if match == nil {
		return nil, nil
	}
	written, verb, rest := match[1], match[2], strings.TrimSpace(match[3])
	hasNoSpaces := strings.HasPrefix(c.Text, "//"+written+":"+verb) // as prose would have
	if written != prefix {
		lowerVerb := strings.ToLower(verb)
		isMeant := strings.EqualFold(written, prefix) || hasNoSpaces && isSlip(written, prefix)
		if isMeant && slices.Contains(verbs, lowerVerb) {
			return nil, errorAt(c.Pos(), "%s:%s is not read; write //%s:%s", written, verb, prefix, lowerVerb)
		}
		return nil, nil
	}
	if !hasNoSpaces {
		return nil, errorAt(c.Pos(), "a directive has no spaces before its arguments; write //%s:%s", prefix, verb)
	}
	touchesVerb := rest != "" && rest == match[3] // as in //quint:action=pay
	if !slices.Contains(verbs, verb) || touchesVerb {
		return nil, errorAt(c.Pos(), "%s is no directive%s; there are %s",
			strings.Fields(c.Text)[0], core.DidYouMean(verb, verbs), strings.Join(verbs, ", "))
	}
	a := &Annotation{Verb: verb, At: positions.Position(c.Pos())}
	if verb == "state" && rest != "" {
		a.Names = []string{rest} // a path, which may hold spaces
		return a, nil
	}
	for word := range strings.FieldsSeq(rest) {
		if err := a.addWord(word); err != nil {
			return nil, errorAt(c.Pos(), "%v", err)
		}
	}
	if len(a.Names) == 0 && (verb == "action" || verb == "state") {
		return nil, errorAt(c.Pos(), "//%s:%s needs the name that the spec uses", prefix, verb)
	}
	return a, nil
}

// addWord takes in one of the words after a directive's verb: names, or an option.
func (a *Annotation) addWord(word string) (err error) {
	key, value, isOption := strings.Cut(word, "=")
	isAction := a.Verb == "action"
	mayListPicks := isOption && a.Verb != "halt"
	switch {
	case isAction && !isOption:
		a.Names = append(a.Names, strings.FieldsFunc(word, func(r rune) bool { return r == ',' })...)
	case mayListPicks && key == "picks" && a.Picks == nil:
		a.Picks, err = nameList(key, value)
	case mayListPicks && key == "chooses" && a.Chooses == nil:
		a.Chooses, err = nameList(key, value)
	case isAction && key == "returns" && value != "" && a.Returns == "":
		a.Returns = value
	case isAction && word == "want=error":
		a.WantError = true
	case isAction && word == "refuses=true":
		a.Refuses = true
	default:
		err = fmt.Errorf("%s does not take %q; an action takes names, picks=a,b, chooses=a,b, returns=path, "+
			"want=error and refuses=true, and init takes picks= and chooses=", a.Verb, word)
	}
	return err
}

// nameList reads the value of an option such as picks=a,b.
func nameList(key, value string) ([]string, error) {
	names := strings.Split(value, ",")
	if slices.Contains(names, "") {
		return nil, fmt.Errorf("%s=%s lacks a name; write %[1]s=a,b without spaces", key, value)
	}
	return names, nil
}

// directives checks every comment of a file, and returns the directives of each function.
func directives(file *ast.File, prefix string) (map[*ast.FuncDecl][]Annotation, error) {
	owners := map[*ast.CommentGroup]*ast.FuncDecl{}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil {
			owners[fn.Doc] = fn
		}
	}
	found := map[*ast.FuncDecl][]Annotation{}
	for _, group := range file.Comments {
		fn := owners[group]
		for _, c := range group.List {
			a, err := parseDirective(c, prefix)
			switch {
			case err != nil:
				return nil, err
			case a == nil:
				continue
			case fn == nil:
				return nil, errorAt(c.Pos(), "the directive belongs to no function; "+
					"put it directly above one, or tag a field `%s:\"name\"`", prefix)
			case fn.Recv != nil && !fn.Name.IsExported():
				return nil, errorAt(c.Pos(), "the method %s is unexported, so a test cannot call it; "+
					"export it, or declare a closure", fn.Name)
			}
			a.Func, a.Parameters = fn.Name.Name, parameterNames(fn.Type)
			found[fn] = append(found[fn], *a)
		}
	}
	return found, nil
}
