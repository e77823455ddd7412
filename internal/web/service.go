package web

import (
	"context"

	"github.com/evofarm/evofarm/internal/coordinator"
)

// A Service is what can be asked of a farm, whether it is a Coordinator in
// this process or a Client of another. A name is NAME or GAME/NAME.
type Service interface {
	Backups
	Library
	ID() string
	Status(ctx context.Context) (coordinator.Status, error)
	Add(ctx context.Context, upload coordinator.Upload) (coordinator.Added, error)
	Remove(ctx context.Context, name string) error
	Submission(ctx context.Context, name string) (coordinator.Submission, error)
	Judge(ctx context.Context, name string, submission []byte) (coordinator.Judgement, error)
	Import(ctx context.Context, name string, submission []byte) (coordinator.Judgement, error)
	Suggest(ctx context.Context, suggestion coordinator.Suggestion) (coordinator.Suggested, error)
	Settings(ctx context.Context) (coordinator.Settings, error)
	Amend(ctx context.Context, change coordinator.SettingsChange) (coordinator.Amended, error)
}

// A Farm is what a handler serves: a Service, and what only its own process can ask.
type Farm interface {
	Service
	dashboard
	Answer(ctx context.Context, name, part, hash string) (coordinator.KeptAnswer, error)
}
