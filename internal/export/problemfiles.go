package export

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// ProblemFiles tells a farm's problem files from answers that have their names.
type ProblemFiles struct {
	// hashes are by foldedName.
	hashes  map[string][]string
	listing Listing
	// folders caches the results of InFolderOf.
	folders map[string]bool
}

// NewProblemFiles takes all of a farm's problems.
func NewProblemFiles(problems []api.ProblemStatus) *ProblemFiles {
	p := &ProblemFiles{hashes: map[string][]string{}, listing: Listing{}, folders: map[string]bool{}}
	for _, problem := range problems {
		name := foldedName(problem.FileName)
		p.hashes[name] = append(p.hashes[name], problem.FileSHA256)
	}
	return p
}

func foldedName(fileName string) string { return strings.ToLower(norm.NFC.String(fileName)) }

func (p *ProblemFiles) haveName(fileName string) bool { return len(p.hashes[foldedName(fileName)]) > 0 }

// Include reports whether a file has the name and bytes of one of them.
func (p *ProblemFiles) Include(file games.File) bool {
	return p.haveName(file.Name) && slices.Contains(p.hashes[foldedName(file.Name)], digest.Of(file.Data))
}

// InFolderOf reports whether a file, with links followed, is in a folder that holds one of
// them or is named for problems. It may then be a problem that has changed since it was added.
func (p *ProblemFiles) InFolderOf(filePath string) bool {
	absolute, err := filepath.Abs(filePath)
	if err != nil {
		return false
	}
	if target, err := filepath.EvalSymlinks(absolute); err == nil && p.inFolder(filepath.Dir(target)) {
		return true
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	return err == nil && p.inFolder(folder)
}

func (p *ProblemFiles) inFolder(folder string) bool {
	if _, read := p.folders[folder]; !read {
		entries, _ := os.ReadDir(folder) // An unreadable folder shows no problem.
		p.folders[folder] = problemfile.NamedForProblems(filepath.Base(folder)) ||
			slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return p.isAt(filepath.Join(folder, entry.Name())) })
	}
	return p.folders[folder]
}

// isAt passes over pulled files, since an answer may repeat its problem byte for byte.
func (p *ProblemFiles) isAt(path string) bool {
	name := filepath.Base(path)
	if !p.haveName(name) {
		return false
	}
	data, err := readRegular(path)
	return err == nil && p.Include(games.File{Name: name, Data: data}) && !p.listing.Matches(path, data)
}

// inAnswersFolder reports whether the file, with links followed, is in a folder that is named for answers.
func (file *answerFile) inAnswersFolder() bool {
	absolute, err := filepath.Abs(file.path)
	if err != nil {
		return false
	}
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return false
	}
	folder := filepath.Dir(target)
	if filepath.Base(folder) == file.problem.Game && file.name != file.baseName() {
		folder = filepath.Dir(folder)
	}
	return problemfile.NamedForAnswers(filepath.Base(folder))
}

var (
	errProblemFile      = errors.New("it is a problem file")
	errMayBeProblemFile = errors.New("it may be a problem file, as it has the name of one")
)

// checkNotProblem refuses a file that is a problem, or is likely to be one or to be taken for one.
func (p *pull) checkNotProblem(ctx context.Context, file *answerFile) error {
	addsNamesake := file.best != nil && file.listed.Problem == "" && foldedName(file.baseName()) == foldedName(file.problem.FileName)
	if file.matchesManifest || !file.exists && !addsNamesake {
		return nil
	}
	if p.problemFiles == nil {
		status, err := p.farm.Status(ctx)
		if err != nil {
			return err
		}
		p.problemFiles = NewProblemFiles(status.Problems)
	}
	if !file.exists {
		if p.problemFiles.InFolderOf(file.path) {
			return problemfile.Unusable(file.path, fmt.Errorf("it would be taken for a problem file; choose another folder with %s", p.flag))
		}
		return nil
	}
	content := games.File{Name: file.baseName(), Data: file.data}
	namesake := p.problemFiles.haveName(content.Name)
	file.mayBeProblem = namesake && file.listed.Problem == ""
	recognised := p.games.Recognises(content) && (!namesake || !p.games.MayBeEither(content.Name))
	if recognised || p.problemFiles.Include(content) || file.mayBeProblem && p.problemFiles.InFolderOf(file.path) {
		return problemfile.Unusable(file.path, fmt.Errorf("%w; choose another folder with %s", errProblemFile, p.flag))
	}
	// A lenient judge scores an edited problem too, so a valid file is no proof of an answer.
	if file.mayBeProblem && !file.matchesFarm() && !file.inAnswersFolder() {
		return problemfile.Unusable(file.path, fmt.Errorf(
			"%w; if it is an answer, import it and move it away, or choose another folder with %s", errMayBeProblemFile, p.flag))
	}
	return nil
}
