package client

// capabilities are those of a full client, since some servers list a tool only to one that can serve it.
// Each is an empty object, the one form that every protocol version reads.
func capabilities(isPlain bool) map[string]any {
	if isPlain {
		return map[string]any{}
	}
	return map[string]any{"roots": struct{}{}, "sampling": struct{}{}, "elicitation": struct{}{}}
}

// emptyAnswers give a server nothing. Sampling has no such answer, so it is refused like any other request.
var emptyAnswers = map[string]string{
	"ping":               `{}`,
	"roots/list":         `{"roots":[]}`,
	"elicitation/create": `{"action":"decline"}`,
}
