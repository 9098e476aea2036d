package itf

import "github.com/tdewolff/parse/v2/json"

// What format 2 adds to ITF stands under these keys of "#meta", which other tools pass over.
const (
	formatKey  = "qc::format" // of the trace
	callsKey   = "qc::calls"  // of a state, as are the next two
	routeKey   = "qc::route"
	refusedKey = "qc::refused"

	newestFormat = 2
)

// format reads the number of a trace's format.
func (p *parser) format() int {
	format, ok := p.value(Value{}).Int64()
	if !ok || format < 1 {
		p.fail("%s must be a number from 1 up", formatKey)
	}
	if format > newestFormat {
		p.fail("the trace has format %d, and this release reads up to %d; upgrade quint-connect-ginkgo",
			format, newestFormat)
	}
	return int(format)
}

// stateMeta reads the "#meta" of a state.
func (p *parser) stateMeta(s *State) {
	if p.kind != json.StartObjectGrammar {
		p.skip()
		return
	}
	p.members("an object", func(key string) {
		switch key {
		case callsKey:
			s.Calls = p.calls()
		case refusedKey:
			s.Refused = p.calls()
		case routeKey:
			s.Route = p.route()
		default:
			p.skip()
		}
	})
}

// members calls read on the first token of each value of an object.
func (p *parser) members(what string, read func(key string)) {
	p.want(json.StartObjectGrammar, what)
	p.enter()
	p.count()
	for p.next() != json.EndObjectGrammar {
		key := p.key()
		p.next()
		read(key)
	}
	p.depth--
}

func (p *parser) calls() (calls []Call) {
	p.want(json.StartArrayGrammar, "an array of calls")
	for p.next() != json.EndArrayGrammar {
		calls = append(calls, p.call())
	}
	return calls
}

func (p *parser) call() Call {
	c := Call{Kind: Action}
	p.members("a call, which is a JSON object", func(key string) {
		switch key {
		case "name":
			c.Name = p.word()
		case "kind":
			c.Kind = CallKind(p.word())
		case "labels":
			c.Labels = p.value(Value{}).Bool()
		case "continued":
			c.Continued = p.value(Value{}).Bool()
		case "args":
			c.Args = p.named()
		case "picks":
			c.Picks = p.named()
		case "calls":
			c.Calls = p.calls()
		case "guard":
			c.Guard = p.quote()
		default:
			p.skip()
		}
	})
	return c
}

func (p *parser) quote() (q Quote) {
	p.members("a guard, which is a JSON object", func(key string) {
		switch key {
		case "node":
			node, _ := p.value(Value{}).Int64()
			q.Node = int(node)
		case "at":
			q.At = p.word()
		case "text":
			q.Text = p.word()
		default:
			p.skip()
		}
	})
	return q
}

func (p *parser) word() string {
	p.want(json.StringGrammar, "a name")
	return p.string()
}

// named reads pairs of a name and a value. They are no object, as their order counts.
func (p *parser) named() (all []Named) {
	const what = "an array of [name, value] pairs"
	p.want(json.StartArrayGrammar, what)
	for p.next() != json.EndArrayGrammar {
		p.want(json.StartArrayGrammar, what)
		p.next()
		name := p.word()
		p.next()
		all = append(all, Named{name, p.value(Value{})})
		p.next()
		p.want(json.EndArrayGrammar, what)
	}
	return all
}

func (p *parser) route() (route []Choice) {
	p.want(json.StartArrayGrammar, "an array of choices")
	for p.next() != json.EndArrayGrammar {
		var c Choice
		p.members("a choice, which is a JSON object", func(key string) {
			switch key {
			case "place":
				place, _ := p.value(Value{}).Int64()
				c.Place = int(place)
			case "pick":
				c.Pick = p.word()
			case "value":
				c.Value = p.value(Value{})
			case "unused":
				c.Unused = p.value(Value{}).Bool()
			default:
				p.skip()
			}
		})
		if c.Value.Kind() == Absent {
			p.fail("a choice of the route has no value")
		}
		route = append(route, c)
	}
	return route
}
