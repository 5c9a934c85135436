package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/spelling"
	"github.com/farfield/farfield/internal/textio"
)

// scheme matches a URL, but not a Windows drive.
var scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:`)

// A folder is the whole file system, or an os.Root.
type folder interface {
	Stat(name string) (fs.FileInfo, error)
	Open(name string) (*os.File, error)
}

type anywhere struct{}

func (anywhere) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
func (anywhere) Open(name string) (*os.File, error)    { return os.Open(name) }

func readFile(in folder, name string) ([]byte, error) {
	info, err := in.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size() > MaxFileBytes:
		return nil, fmt.Errorf("it has %d bytes: the limit is %d; split the model", info.Size(), MaxFileBytes)
	}
	f, err := in.Open(name)
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, errors.Join(err, f.Close())
}

// fetch returns the bytes that a URI stands for. Nothing is ever fetched from a network.
func (r *reader) fetch(uri string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(uri, "data:"); ok {
		kind, payload, _ := strings.Cut(rest, ",")
		payload, err := url.PathUnescape(payload)
		data := []byte(payload)
		if err == nil && strings.HasSuffix(kind, ";base64") {
			data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\n"))
		}
		if err != nil {
			return nil, invalidf("a data URI is malformed (%w)", err)
		}
		return data, nil
	}
	if scheme.MatchString(uri) {
		return nil, fmt.Errorf("it names the URL %.200q, and only files are read; put that file beside the model and name it by its path", cli.Redact(uri))
	}
	if err := textio.Check(uri); err != nil {
		return nil, fmt.Errorf("the file name %.200q: %w", uri, err)
	}
	name, err := url.PathUnescape(uri)
	if err != nil { // exporters forget to escape, as in "100%.png"
		name = uri
	}
	data, err := r.readBeside(name)
	if errors.Is(err, fs.ErrNotExist) && name != uri {
		if literal, literalErr := r.readBeside(uri); literalErr == nil {
			return literal, nil
		}
	}
	return data, err
}

func (r *reader) readBeside(name string) ([]byte, error) {
	name = filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	path := name
	sought := name
	if !filepath.IsAbs(name) {
		sought, name = filepath.Join(r.dir, name), spelling.OnDisk(r.dir, name)
		path = filepath.Join(r.dir, name)
	}
	var (
		data []byte
		err  error
	)
	switch {
	case r.allowOutside:
		data, err = readFile(anywhere{}, path)
	case !filepath.IsLocal(name):
		return nil, fmt.Errorf("it names %.200q, which is outside its folder; move that file beside the model, or pass --allow-outside", name)
	default:
		root, rootErr := os.OpenRoot(r.dir) // which also stops links that lead out
		if rootErr != nil {
			return nil, rootErr
		}
		data, err = readFile(root, name)
		err = errors.Join(err, root.Close())
	}
	if err != nil || path != sought {
		r.scene.Sought = append(r.scene.Sought, sought)
	}
	if err == nil {
		r.scene.Files = append(r.scene.Files, path)
		return data, nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return nil, fmt.Errorf("it names %.200q: %w; put that file beside the model (a link that leads out needs --allow-outside)", name, err)
}
