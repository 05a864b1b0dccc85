package chat

import (
	"errors"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/chat/model"
)

const (
	maxHistory = 1 << 20
	// Mistral takes 8 images a request. Anthropic takes 5 MiB of base64 an image, which is this many bytes.
	maxImages     = 8
	maxImageBytes = 5 << 20 * 3 / 4
)

// What the model reads in place of what it cannot have.
const (
	noteInterrupted = "[I was interrupted before I could answer.]"
	noteTooLarge    = "[My work on this was too large to keep. Tools may have run, so I must check before I repeat a change.]"
	noteLeftOut     = "[The call ran. Its result is left out, to keep the conversation within its size limit.]"
	noteCut         = "\n[Cut off: the rest of this result does not fit your context.]"
	noteImageUnseen = "\n[You cannot see an image of this result.]"
)

var errTurnTooLarge = errors.New("this turn has outgrown the 1 MiB that a conversation may hold: ask for less at once")

// history is what the model is sent. It starts with a user message, and each user message starts a turn.
type history []model.Message

// ask starts a turn. It first closes one that failed, because Mistral and
// many chat templates refuse a user message that follows anything but an answer.
func (h *history) ask(message string) {
	if h.awaitsAnswer() {
		h.add(model.Message{Role: model.Assistant, Content: noteInterrupted})
	}
	h.add(model.Message{Role: model.User, Content: message})
}

func (h *history) add(message model.Message) { *h = append(*h, message) }

func (h *history) last() model.Message { return (*h)[len(*h)-1] }

func (h *history) awaitsAnswer() bool { return len(*h) > 0 && h.last().Role != model.Assistant }

func (h *history) size() (size int) {
	for _, message := range *h {
		size += message.Size()
	}
	return size
}

func isUser(message model.Message) bool { return message.Role == model.User }

// dropOldestTurn returns the bytes that it freed. It never drops the last turn.
func (h *history) dropOldestTurn() int {
	next := 1 + slices.IndexFunc((*h)[1:], isUser)
	oldest := (*h)[:next]
	freed := oldest.size()
	*h = slices.Delete(*h, 0, next)
	return freed
}

// fit brings the history within its limit. It drops the oldest turns, whole,
// and then the oldest results of the last one.
func (h *history) fit() error {
	size := h.size()
	for size > maxHistory {
		freed := h.dropOldestTurn()
		if freed == 0 {
			break
		}
		size -= freed
	}
	const small = 4 << 10 // so that rejections and other failures stay
	for i, message := range *h {
		if size > maxHistory && message.Role == model.ToolResult && len(message.Content) > small {
			size -= len(message.Content) - len(noteLeftOut)
			(*h)[i].Content = noteLeftOut
		}
	}
	if size > maxHistory {
		return errTurnTooLarge
	}
	return nil
}

// shrink about halves the history for a model that cannot hold it, and reports
// whether it found anything to leave out. Old images go first. A result that
// outweighs the rest is cut before any turn is dropped.
func (h *history) shrink() bool {
	if h.keepImages(1) {
		return true
	}
	const shortest = 1 << 10
	before := h.size()
	size := before
	for size > before/2 {
		largest := h.largestResult()
		freed := 0
		if len(largest.Content) <= max(shortest, size/4) {
			freed = h.dropOldestTurn()
		}
		if freed == 0 && len(largest.Content) > shortest {
			half := strings.ToValidUTF8(largest.Content[:len(largest.Content)/2], "") + noteCut
			freed, largest.Content = len(largest.Content)-len(half), half
		}
		if freed == 0 {
			break
		}
		size -= freed
	}
	return size < before || h.keepImages(0)
}

// largestResult points into the history, or at an empty message if there is no result.
func (h *history) largestResult() *model.Message {
	largest := &model.Message{}
	for i, message := range *h {
		if message.Role == model.ToolResult && len(message.Content) > len(largest.Content) {
			largest = &(*h)[i]
		}
	}
	return largest
}

// keepImages keeps the newest images, up to a count and maxImageBytes in all, and reports whether it dropped any.
func (h *history) keepImages(count int) (dropped bool) {
	room := maxImageBytes
	for i, message := range slices.Backward(*h) {
		var kept []model.Image
		for _, image := range message.Images {
			if count > 0 && len(image.Data) <= room {
				count, room, kept = count-1, room-len(image.Data), append(kept, image)
			}
		}
		if len(kept) < len(message.Images) {
			(*h)[i].Images, (*h)[i].Content, dropped = kept, message.Content+noteImageUnseen, true
		}
	}
	return dropped
}

// giveUpTurn removes the last turn, which cannot be made to fit. If tools ran in it, a note says so.
func (h *history) giveUpTurn() {
	start := len(*h) - 1
	for !isUser((*h)[start]) {
		start--
	}
	if start == len(*h)-1 {
		*h = slices.Delete(*h, start, len(*h))
		return
	}
	*h = slices.Replace(*h, start+1, len(*h), model.Message{Role: model.Assistant, Content: noteTooLarge})
}
