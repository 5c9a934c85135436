package vk

import (
	"errors"
	"testing"
)

func TestAMissingLoaderIsAnError(t *testing.T) {
	if err := load([]string{"no-such-vulkan-loader"}); !errors.Is(err, ErrNoLoader) {
		t.Errorf("got %v", err)
	}
	if err := Load(); err != nil {
		t.Errorf("the real loader: %v", err)
	}
}
