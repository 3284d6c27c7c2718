package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// grace is how long a server gets to leave after each request to do so.
const grace = 300 * time.Millisecond

// A process is a server on standard input and output.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	conn          sdk.Connection
	exited        chan struct{}
	releaseGuard  func()
	secrets       secrets

	mu     sync.Mutex
	stderr []byte
	// stray is the first line of standard output that was no message.
	stray string
}

// A ServerError comes with the end of what the server wrote to standard error.
type ServerError struct {
	error
	Stderr []string
}

func startProcess(server Server, private secrets) (link, error) {
	p := &process{cmd: exec.Command(server.Command[0], server.Command[1:]...), exited: make(chan struct{}), secrets: private}
	theirIn, ourIn, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	ourOut, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, ourIn.Close())
	}
	defer theirOut.Close()
	p.stdin, p.stdout = ourIn, ourOut
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = theirIn, theirOut, p, grace
	started := make(chan error)
	go func() {
		// Linux takes the thread that started a process for its parent.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		p.releaseGuard, err = launch(p.cmd, server.Guard)
		if started <- err; err == nil {
			_ = p.cmd.Wait() // ProcessState tells how it ended.
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the server: %w", err), ourIn.Close(), ourOut.Close())
	}
	return p, nil
}

// Write keeps the end of standard error.
func (p *process) Write(text []byte) (int, error) {
	const kept = 2048
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stderr = append(p.stderr, text...)
	p.stderr = p.stderr[max(len(p.stderr)-kept, 0):]
	return len(text), nil
}

func (p *process) connect(ctx context.Context) (_ sdk.Connection, err error) {
	if p.conn == nil {
		messages, feed := io.Pipe()
		go func() { feed.CloseWithError(p.relay(feed)) }()
		// A write to a server that does not read must end with the rest.
		context.AfterFunc(ctx, func() { _ = p.stdin.Close() })
		p.conn, err = (&sdk.IOTransport{Reader: messages, Writer: p.stdin, MaxLineLength: -1}).Connect(ctx)
	}
	return p.conn, err
}

// relay passes on the lines that are messages, since one stray log line would end the SDK's connection.
func (p *process) relay(to io.Writer) error {
	limited := &io.LimitedReader{R: p.stdout, N: source.MaxBytes}
	for lines := bufio.NewReader(limited); ; {
		line, err := lines.ReadBytes('\n')
		if limited.N == 0 {
			return errTooMuch
		}
		var message struct{ JSONRPC string }
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &message) == nil && message.JSONRPC != "" {
			if _, err := to.Write(append(line, '\n')); err != nil {
				return err
			}
		} else if len(line) > 0 {
			p.noteStray(line)
		}
		if err != nil {
			return err
		}
	}
}

func (p *process) noteStray(line []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stray == "" {
		start := strings.ToValidUTF8(string(line[:min(len(line), longestMessage)]), "?")
		p.stray = "the server wrote to standard output, which is for MCP messages alone: " + jsonvalue.Brief(p.secrets.hide(start))
	}
}

func (p *process) negotiated(string) {}

func (p *process) hasExited(within time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(within):
		return false
	}
}

func (p *process) finish(failure error) (warnings []string, _ error) {
	hungUp := errors.Is(failure, io.EOF) || errors.Is(failure, syscall.EPIPE)
	if hungUp && p.hasExited(2*grace) {
		failure = fmt.Errorf("the server ended before it answered (%s)", p.cmd.ProcessState)
	} else if hungUp {
		failure = errors.New("the server closed its output before it answered")
	}
	_ = p.stdin.Close()
	if !p.hasExited(grace) {
		stop(p.cmd, false)
		p.hasExited(grace)
	}
	stop(p.cmd, true) // Its own children may outlive it.
	<-p.exited
	p.releaseGuard()
	_ = p.stdout.Close()
	if p.conn != nil {
		_ = p.conn.Close()
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stray != "" {
		warnings = append(warnings, p.stray)
	}
	if failure == nil {
		return warnings, nil
	}
	stderr := p.secrets.hide(strings.ToValidUTF8(string(p.stderr), "?"))
	lines := strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' || r == '\r' })
	return warnings, &ServerError{errors.New(p.secrets.hide(failure.Error())), lines[max(len(lines)-10, 0):]}
}
