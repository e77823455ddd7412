package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/spf13/cobra"
)

type revokeCommand struct {
	out   *output
	farms *connector
}

func newRevokeCommand(p parts) *cobra.Command {
	c := &revokeCommand{out: p.out, farms: p.farms}
	var revocation api.Revocation
	command := &cobra.Command{
		Use:   "revoke {NAME | --build BUILD}",
		Short: "Stop an answer, or all answers of a solver build, from counting",
		Long: `Revoke tells the farm that an answer must not count. You can revoke:
  - the best answer to a problem
  - another answer to that problem, with --answer
  - all answers from one build (version) of a solver, with --build

The best of the other answers becomes the best, and the next pull replaces the
file. The farm refuses a revoked answer from then on. A revoked build gets no
jobs.

The farm keeps the best of the revoked answers, so --undo can bring them back.`,
		Example: `  evofarm revoke cistern
  evofarm revoke cistern --undo
  evofarm revoke cistern --answer 9f86d081884c
  evofarm revoke --build greedy`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || (len(args) == 1) == (revocation.Build != "") {
				return errors.New("revoke takes either one problem's name or --build")
			}
			return nil
		},
		RunE: c.farms.withFarm(func(ctx context.Context, f reachedFarm, args []string) error {
			revocation.Name = strings.Join(args, "")
			return c.revoke(ctx, f, revocation)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&revocation.Answer, "answer", "", "the answer's SHA-256, or the start of that `HASH` (default: the best)")
	flags.StringVar(&revocation.Part, "part", "", "`NAME` of the part, in a file that has several")
	flags.StringVar(&revocation.Build, "build", "", "a `BUILD` from game list, or a solver's name for its latest build")
	flags.BoolVar(&revocation.Undo, "undo", false, "let the answer count again; without --answer, all revoked answers to the problem")
	command.MarkFlagsMutuallyExclusive("build", "answer")
	command.MarkFlagsMutuallyExclusive("build", "part")
	c.farms.addFlags(command, allowCommands)
	return command
}

type revokeReport struct {
	Farm string `json:"farm"`
	api.Revoked
}

func (c *revokeCommand) revoke(ctx context.Context, f reachedFarm, revocation api.Revocation) error {
	revoked, err := f.Revoke(ctx, revocation)
	if err != nil {
		return err
	}
	done := "is revoked"
	if revocation.Undo {
		done = "is no longer revoked"
	}
	lines := rescoredTable(revoked.Problems)
	for _, hash := range revoked.Answers {
		lines = append(lines, fmt.Sprintf("the answer %s to %s %s", shortHash(hash), revocation.Name, done))
	}
	if revoked.Build != "" {
		lines = append(lines, fmt.Sprintf("the build %s of %s %s", revoked.Build, revoked.Solver, done))
	}
	return report(c.out, revokeReport{f.ID(), revoked}, lines)
}
