package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost"
)

func chatCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use: "chat [PROMPT]", Short: "Talk to a model that can use the tools", Args: cobra.ArbitraryArgs,
		Long:    "Talk to a model that can use the tools. You are asked before every write.\n\nWith a prompt, or with input that is not a terminal, it runs one turn.",
		Example: `  sidecar chat --model qwen3 --base-url http://127.0.0.1:11434/v1 "6 holes on an 80 mm circle"`,
	}
	openModel := addModelFlags(command.Flags())
	selectTools := addToolsFlag(command.Flags())
	command.RunE = func(command *cobra.Command, words []string) error {
		ctx := command.Context()
		llm, err := openModel()
		if err != nil {
			return refusal(err)
		}
		selection, err := selectTools()
		if err != nil {
			return err
		}
		interactive := len(words) == 0 && term.IsTerminal(int(os.Stdin.Fd()))
		if err := a.extensions.LoadAndWatch(ctx); err != nil {
			return err
		}
		a.warnOfIdleGlobs(selection)
		talk := &terminalChat{assistant: chat.New(context.WithoutCancel(ctx), a.catalog, llm), tools: selection, bar: &a.bar}
		if interactive {
			return talk.converse(ctx)
		}
		if len(words) > 0 {
			return talk.turn(ctx, strings.Join(words, " "))
		}
		piped, err := io.ReadAll(io.LimitReader(os.Stdin, 4*chat.MaxMessage)) // too long in any encoding
		if err != nil {
			return err
		}
		return talk.turn(ctx, string(jsonfile.UTF8(piped)))
	}
	return a.withLimits(command)
}

// terminalChat is one conversation. The model's words go to stdout, and all else to stderr.
type terminalChat struct {
	assistant *chat.Assistant
	tools     policy.Selection
	sessionID string
	bar       *progressBar
	midLine   bool
}

func (c *terminalChat) converse(ctx context.Context) error {
	say("Ask away. Ctrl-D or Ctrl-C leaves.")
	editor := newLineEditor()
	for ctx.Err() == nil {
		message, err := editor.read(ctx)
		if errors.Is(err, io.EOF) {
			say("")
			return nil
		} else if err != nil {
			return err
		}
		if strings.TrimSpace(message) == "" {
			continue
		}
		err = c.turn(ctx, message)
		if errors.Is(err, chat.ErrUnknownSession) {
			say("The conversation has expired, so this starts a new one.")
			c.sessionID = ""
			err = c.turn(ctx, message)
		}
		if err != nil && ctx.Err() == nil {
			say("sidecar: %s", err)
		}
	}
	return nil
}

func (c *terminalChat) turn(ctx context.Context, message string) (failure error) {
	show := func(event chat.Event) {
		c.bar.clear()
		if event.Type == chat.Text {
			text := plaintext.Block(strings.ReplaceAll(event.Text, "\r", ""))
			fmt.Print(text)
			c.midLine = !strings.HasSuffix(text, "\n")
			return
		}
		if c.midLine {
			fmt.Println()
			c.midLine = false
		}
		switch event.Type {
		case chat.Session:
			c.sessionID = event.SessionID
		case chat.ToolCall:
			say("→ %s %s", plaintext.Cut(event.Tool, 100), plaintext.Cut(string(event.Input), 200))
		case chat.PermissionRequest:
			c.ask(ctx, event)
		case chat.Progress:
			c.bar.show(workerhost.Progress{Done: *event.Done, Total: event.Total, Message: event.Message})
		case chat.ToolResult:
			showResult(event, ctx.Err() != nil)
		case chat.Notice:
			say("%s", event.Message)
		case chat.Error:
			failure = errors.New(event.Message)
		default:
		}
	}
	err := c.assistant.Chat(ctx, chat.Person{Interface: "chat", Who: userName(), Tools: c.tools, Show: show}, c.sessionID, message)
	switch {
	case errors.Is(err, chat.ErrBadMessage):
		return refusal(err)
	case err != nil:
		return err
	case failure != nil && ctx.Err() != nil:
		return errors.New("interrupted")
	}
	return failure
}

// showResult says what the model's answer may not: a failure, a file, or a call that outran an interruption.
func showResult(event chat.Event, interrupted bool) {
	tool, result := plaintext.Cut(event.Tool, 100), string(event.Result)
	if event.Content != nil {
		result = event.Content.Text()
		for _, item := range event.Content.Items {
			if item.Type != content.Text {
				say(`← %s (%s), which "sidecar call --out DIR" and the console can save`, item.Name, item.MIMEType)
			}
		}
	}
	if event.Outcome != catalog.OK {
		say("✗ %s %s", tool, plaintext.Cut(result, 300))
	} else if interrupted {
		say("✓ %s ran to its end: %s", tool, plaintext.Cut(result, 300))
	}
}

func (c *terminalChat) ask(ctx context.Context, question chat.Event) {
	decision := approval.Once
	if err := askOnTerminal(ctx, question.Asking, question.Input); err != nil {
		decision = approval.Reject
		if errors.Is(err, errNoTerminal) {
			say("%s", err)
		}
	}
	_ = c.assistant.Reply(question.SessionID, question.RequestID, decision) // the call's result says if it came too late
}
