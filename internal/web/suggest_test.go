package web_test

import (
	"errors"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/web"
)

func TestASuggestionCrossesHTTP(t *testing.T) {
	ctx := t.Context()
	client := must(web.Dial(ctx, serve(t, web.Handler(newFarm(t), web.Site{})), ""))(t)
	added := must(client.Add(ctx, api.Upload{File: toygame.Atlas("isle", 3, "north", "south")}))(t)

	suggestion := api.Suggestion{Name: "isle", Part: "south", Revision: added.Problem.Revision, Answer: []byte("2 1 0")}
	if got := must(client.Suggest(ctx, suggestion))(t); got.Score == nil || !got.Better || got.Jobs == 0 {
		t.Errorf("a whole tour gets %+v", got)
	}
	suggestion.Revision = "0123456789ab"
	if _, err := client.Suggest(ctx, suggestion); !errors.Is(err, api.ErrOtherRevision) {
		t.Errorf("a position in another revision gets %v", err)
	}
}
