package backup

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/pattern"
	"github.com/evofarm/evofarm/internal/plugin"
)

const (
	gameFile       = "game.json"
	contentsFolder = "contents"
)

// A GameListing is a game's line in the manifest.
type GameListing struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
}

// A Game is what has been pushed and revoked for one game.
type Game struct {
	Name string `json:"name"`
	// Package is the one in force, if there is one.
	Package *plugin.Package `json:"package"`
	Pushed  time.Time       `json:"pushed,omitzero"`
	// Contents has the bytes of each of its files, by hash.
	Contents map[string][]byte `json:"-"`
	// Builds has the latest last.
	Builds  []Build         `json:"builds"`
	Revoked []RevokedAnswer `json:"revoked"`
}

// A Build is one version of a solver.
type Build struct {
	Solver  string    `json:"solver"`
	Build   string    `json:"build"`
	Pushed  time.Time `json:"pushed"`
	Revoked bool      `json:"revoked"`
}

// A RevokedAnswer was withdrawn singly, from every revision of its problem.
type RevokedAnswer struct {
	Name string `json:"name"`
	Part Text   `json:"part"`
	Hash string `json:"sha256"`
}

// AddGame writes a game.
func (w *Writer) AddGame(g Game) error {
	listing := GameListing{Name: g.Name, Folder: w.paths.folder("games", g.Name)}
	folder := folderWriter{Writer: w, allowance: allowance{folder: listing.Folder, limit: largestProblem}}
	putJSON(&folder, gameFile, g, largestList)
	for _, hash := range slices.Sorted(maps.Keys(g.Contents)) {
		folder.put(contentsFolder+"/"+hash, g.Contents[hash], plugin.LargestFile)
	}
	w.manifest.Games = append(w.manifest.Games, listing)
	return folder.err
}

// Game reads one of the manifest's games.
func (r *Reader) Game(listing GameListing) (Game, error) {
	return r.readGame(listing, map[string]bool{})
}

func (r *Reader) readGame(listing GameListing, seen map[string]bool) (g Game, err error) {
	folder := folderReader{index: r.index, allowance: allowance{folder: listing.Folder, limit: largestProblem}, seen: seen}
	if getJSON(&folder, gameFile, &g, largestList); folder.err == nil {
		if err := g.validate(listing); err != nil {
			folder.err = edited("%s/%s: %w", listing.Folder, gameFile, err)
		}
	}
	if folder.err == nil && g.Package != nil {
		g.Contents = folder.contents(g.Package)
	}
	if folder.err != nil {
		return Game{}, catalogue.Unusable(r.name, folder.err)
	}
	return g, nil
}

func (r *folderReader) contents(p *plugin.Package) map[string][]byte {
	contents := map[string][]byte{}
	for _, file := range p.Files {
		if _, read := contents[file.Hash]; read {
			continue
		}
		path := contentsFolder + "/" + file.Hash
		if contents[file.Hash] = r.get(path, plugin.LargestFile); r.err == nil && r.index.checksums[r.folder+"/"+path] != file.Hash {
			r.err = edited("%s/%s is not the content with that hash", r.folder, path)
		}
	}
	return contents
}

func (g Game) validate(listing GameListing) error {
	switch {
	case g.Name != listing.Name || g.Package != nil && g.Package.Manifest.Name != g.Name:
		return errors.New("it is not the game that the manifest lists")
	case !pattern.Word().MatchString(g.Name):
		return fmt.Errorf("%.80q is no game's name", g.Name)
	case g.Package != nil:
		return g.Package.Check()
	}
	return nil
}
