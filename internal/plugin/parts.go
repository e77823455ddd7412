package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

const (
	maxParts          = 10000
	maxPartNameLength = 100
)

// A multipartGame is a game with split and join commands.
type multipartGame struct {
	*game
	splits *splitCache
}

// A splitResult is a problem file with the pieces that the split command made of it.
type splitResult struct {
	file   games.File
	names  []string
	pieces map[string][]byte
	bytes  int
}

// ProblemFile is what a solver is given of a problem: the piece that a split
// command made, or else the whole file.
func ProblemFile(game games.Game, source games.Source) (games.File, error) {
	if multipart, ok := game.(*multipartGame); ok {
		return multipart.piece(context.Background(), source)
	}
	return source.File, nil
}

func (g *multipartGame) Load(ctx context.Context, source games.Source) (problem games.Problem, err error) {
	if source.File, err = g.piece(ctx, source); err != nil {
		return nil, err
	}
	return g.game.Load(ctx, source)
}

func (g *multipartGame) Check(ctx context.Context, source games.Source) (err error) {
	if source.File, err = g.piece(ctx, source); err != nil {
		return err
	}
	return g.game.Check(ctx, source)
}

func (g *multipartGame) piece(ctx context.Context, source games.Source) (games.File, error) {
	result, err := g.splitProblem(ctx, source.File)
	if err != nil {
		return games.File{}, err
	}
	piece, found := result.pieces[source.Part]
	if !found {
		return games.File{}, fmt.Errorf("the split command makes no part %q", source.Part)
	}
	return games.File{Name: source.File.Name, Data: piece}, nil
}

func (g *multipartGame) Parts(file games.File) ([]string, error) {
	result, err := g.splitProblem(context.Background(), file)
	if err != nil {
		return nil, err
	}
	return slices.Clone(result.names), nil
}

// splitProblem runs the split command once for all the parts of a file.
func (g *multipartGame) splitProblem(ctx context.Context, file games.File) (*splitResult, error) {
	if result := g.splits.get(file); result != nil {
		return result, nil
	}
	all, err := g.split(ctx, "problems", file, file)
	if err != nil {
		return nil, err
	}
	pieces := lastPieces(all)
	if len(pieces) == 0 {
		return nil, fmt.Errorf("the split command wrote no file into %s", partFolder)
	}
	result := &splitResult{file: file, names: slices.SortedFunc(maps.Keys(pieces), byNumber), pieces: pieces, bytes: len(file.Data)}
	for _, piece := range pieces {
		result.bytes += len(piece)
	}
	g.splits.add(result)
	return result, nil
}

func (g *multipartGame) Split(file games.File, submission []byte) (map[string][]byte, error) {
	all, err := g.SplitAll(file, submission)
	return lastPieces(all), err
}

func (g *multipartGame) SplitAll(file games.File, submission []byte) (map[string][][]byte, error) {
	result, err := g.splitProblem(context.Background(), file)
	if err != nil {
		return nil, err
	}
	answers, err := g.split(context.Background(), "answers", file, games.File{Name: g.answerName(file), Data: submission})
	maps.DeleteFunc(answers, func(part string, _ [][]byte) bool { _, ours := result.pieces[part]; return !ours })
	return answers, err
}

func lastPieces(all map[string][][]byte) map[string][]byte {
	last := make(map[string][]byte, len(all))
	for part, pieces := range all {
		last[part] = pieces[len(pieces)-1]
	}
	return last
}

// split runs the split command on whole, which is the problem file or a submission for it.
func (g *multipartGame) split(ctx context.Context, kind string, problem, whole games.File) (map[string][][]byte, error) {
	run := g.commands.prepare(*g.installed.Manifest.Split)
	defer run.cleanUp()
	run.values[splitKind] = kind
	run.values[partFolder] = run.subfolder(partFolder)
	run.addFile(Problem, problem.Name, problem.Data)
	run.addFileOrStdin(splitFile, whole.Name, whole.Data)
	output, err := run.execute(ctx, maxVerdictBytes)
	if _, refusal := parseVerdict(output, 0); errors.Is(refusal, games.ErrInvalid) && (err == nil || run.endedByItself()) {
		if kind == "problems" {
			refusal = errors.New(strings.TrimPrefix(refusal.Error(), games.ErrInvalid.Error()+": "))
		}
		return nil, refusal
	}
	var pieces map[string][][]byte
	if err == nil {
		pieces, err = readPieces(run.values[partFolder], kind == "answers")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", problemfile.ErrSplitFailed, err)
	}
	return pieces, nil
}

// readPieces reads a file for each part or, if repeats is set, perhaps a folder of files.
func readPieces(folder string, repeats bool) (map[string][][]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, withoutPath(err)
	}
	if len(entries) > maxParts {
		return nil, fmt.Errorf("it wrote %d parts; the limit is %d", len(entries), maxParts)
	}
	pieces := make(map[string][][]byte, len(entries))
	room := int64(LargestFile)
	for _, entry := range entries {
		name := entry.Name()
		// A leading dash would pass for an option in {part}.
		if checkPath(name) != nil || len(name) > maxPartNameLength || strings.ContainsAny(name[:1], "-.") {
			return nil, fmt.Errorf("%.60q cannot name a part; use up to %d letters, digits and underscores", name, maxPartNameLength)
		}
		paths := []string{name}
		if repeats && entry.IsDir() {
			if paths, err = filesIn(folder, name); err != nil {
				return nil, fmt.Errorf("part %s: %w", name, withoutPath(err))
			}
		}
		for _, path := range paths {
			piece, _, err := readRegular(os.DirFS(folder), path, room)
			if errors.Is(err, errTooLarge) {
				return nil, fmt.Errorf("its parts are %w of %d MB together; put the data that they share in an asset", err, LargestFile>>20)
			} else if err != nil {
				return nil, fmt.Errorf("part %s: %w", name, withoutPath(err))
			}
			pieces[name] = append(pieces[name], piece)
			room -= int64(len(piece))
		}
	}
	return pieces, nil
}

// filesIn lists a part's folder in order of number, as paths from folder.
func filesIn(folder, part string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(folder, part))
	var paths []string
	for _, entry := range entries {
		paths = append(paths, part+"/"+entry.Name())
	}
	slices.SortFunc(paths, byNumber)
	return paths, err
}

func (g *multipartGame) Join(file games.File, answers map[string][]byte) ([]byte, error) {
	run := g.commands.prepare(*g.installed.Manifest.Join)
	defer run.cleanUp()
	run.values[partFolder] = run.subfolder(partFolder)
	for part, answer := range answers {
		run.write(run.values[partFolder], part, answer)
	}
	run.addFile(Problem, file.Name, file.Data)
	folder := run.subfolder(Answer)
	name := filepath.Base(g.answerName(file))
	run.values[Answer] = filepath.Join(folder, name)

	submission, err := run.execute(context.Background(), LargestFile)
	if err == nil && run.command.Uses(Answer) {
		if submission, _, err = readRegular(os.DirFS(folder), name, LargestFile); err != nil {
			err = fmt.Errorf("%s: %w", Answer, withoutPath(err))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the join command failed: %w", err)
	}
	return submission, nil
}

// Combine rounds a mean down. A sum beyond an int64 is no score.
func (g *multipartGame) Combine(file games.File, scores map[string]int64) (int64, bool) {
	result, err := g.splitProblem(context.Background(), file)
	if err != nil {
		return 0, false
	}
	return g.installed.Manifest.Combined(result.names, scores)
}

// byNumber orders names so that part9 comes before part10.
// It cannot be natural.Compare: stores and backups list the parts in this order, and a restore compares the lists.
func byNumber(a, b string) int {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return cmp.Or(strings.Compare(stem(a), stem(b)), len(a)-len(b), strings.Compare(a, b))
}
