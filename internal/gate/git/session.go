package git

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
)

// A session is shared by all that one call of [Open] leads to. It asks git nothing twice, and keeps the
// processes that answer for many files running until its context ends.
type session struct {
	ctx           context.Context
	outputs       parallel.Memo[string, []byte]
	folders       parallel.Memo[[2]string, map[string]entry]
	trees         parallel.Memo[string, *files.Tree]
	conversations parallel.Memo[string, *conversation]
}

// keyOf tells a command in one repository from any other.
func (r *Repo) keyOf(words ...string) string {
	return strings.Join(append([]string{r.root, r.gitDir}, words...), "\x00")
}

// A conversation is a git process that answers one request after another.
type conversation struct {
	mutex    sync.Mutex
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// ask sends a request to the process that has args, and lets read take the whole answer.
// When read fails, the next request goes to a new process.
func (r *Repo) ask(request string, read func(*bufio.Reader) error, args ...string) error {
	c, _ := r.conversations.Get(r.keyOf(args...), func() (*conversation, error) {
		c := &conversation{}
		context.AfterFunc(r.ctx, func() {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.end()
		})
		return c, nil
	})
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.process == nil {
		if err := c.start(r.command("", args...)); err != nil {
			return err
		}
	}
	_, err := io.WriteString(c.requests, request)
	if err == nil {
		err = read(c.answers)
	}
	if err != nil {
		c.end()
	}
	return err
}

func (c *conversation) start(process *exec.Cmd) (err error) {
	process.Stdin, process.Env = nil, append(process.Env, "GIT_FLUSH=1")
	if c.requests, err = process.StdinPipe(); err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err == nil {
		c.process, c.answers = process, bufio.NewReader(answers)
	}
	return err
}

func (c *conversation) end() {
	if c.process != nil {
		_ = c.process.Process.Kill() // It only reads, and may be in the middle of a large answer.
		_ = c.process.Wait()
		c.process = nil
	}
}
