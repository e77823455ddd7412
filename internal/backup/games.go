package backup

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/pattern"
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
	// Decided has the time of each last revocation or undo, by the build, or by the SHA-256 of NAME/PART/SHA256.
	Decided map[string]time.Time `json:"decided,omitempty"`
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
	w.manifest.Games = append(w.manifest.Games, listing)
	if err := putList(w, listing.Folder+"/"+gameFile, g); err != nil {
		return err
	}
	for _, hash := range slices.Sorted(maps.Keys(g.Contents)) {
		if err := w.put(listing.Folder+"/"+contentsFolder+"/"+hash, g.Contents[hash], plugin.LargestFile); err != nil {
			return err
		}
	}
	return nil
}

// Game reads one of the manifest's games.
func (r *Reader) Game(listing GameListing) (Game, error) {
	return r.readGame(listing, map[string]bool{})
}

func (r *Reader) readGame(listing GameListing, used map[string]bool) (Game, error) {
	folder := folderReader{archive: r, folder: listing.Folder, used: used}
	if _, err := folder.reserve(gameFile, maxListSize); err != nil {
		return Game{}, err
	}
	g, err := getJSON[Game](folder, gameFile, maxListSize)
	if err != nil {
		return Game{}, err
	}
	if err := g.validate(listing); err != nil {
		return Game{}, folder.edited(gameFile, err)
	}
	if g.Package != nil {
		g.Contents, err = folder.contents(g.Package)
	}
	return g, err
}

func (r folderReader) contents(p *plugin.Package) (map[string][]byte, error) {
	contents := map[string][]byte{}
	var total uint64
	for _, file := range p.Files {
		if _, read := contents[file.Hash]; read {
			continue
		}
		path := contentsFolder + "/" + file.Hash
		size, err := r.reserve(path, plugin.LargestFile)
		if err != nil {
			return nil, err
		}
		total += size
		if err := checkSize(r.folder, total, maxTotalSize); err != nil {
			return nil, problemfile.Unusable(r.archive.name, err)
		}
		if contents[file.Hash], err = r.get(path, plugin.LargestFile); err != nil {
			return nil, err
		}
		if r.archive.index.checksums[r.folder+"/"+path] != file.Hash {
			return nil, r.edited(path, errors.New("it is not the content with that hash"))
		}
	}
	return contents, nil
}

func (g Game) validate(listing GameListing) error {
	switch {
	case g.Name != listing.Name || g.Package != nil && g.Package.Manifest.Name != g.Name:
		return errors.New("it is not the game that the manifest lists")
	case !pattern.Word().MatchString(g.Name):
		return fmt.Errorf("%.80q is not a game's name", g.Name)
	case g.Package != nil:
		return g.Package.Check()
	}
	return nil
}
