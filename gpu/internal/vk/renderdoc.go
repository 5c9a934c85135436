package vk

/*
#include "vk.h"

// RenderDoc's interface is a table of functions, which only ever grows. These are the places of those in use.
enum { API_1_1_2 = 10102, MASK_OVERLAY = 8, SET_PATH = 11, COUNT_CAPTURES = 13, GET_CAPTURE = 14, START = 19, END = 21 };

static void **findRenderDoc(void *library) {
	int (*get)(int, void ***) = farfieldSymbol(library, "RENDERDOC_GetAPI");
	void **api = NULL;
	return get && get(API_1_1_2, &api) ? api : NULL;
}

// RenderDoc knows an instance by its dispatch table. A null window means any, or none.
#define KEY(instance) (*(void **)(uintptr_t)(instance))

static void hideOverlay(void **api) { ((void (*)(u32, u32))api[MASK_OVERLAY])(0, 0); }
static void setCapturePath(void **api, const char *path) { ((void (*)(const char *))api[SET_PATH])(path); }
static void startCapture(void **api, u64 instance) { ((void (*)(void *, void *))api[START])(KEY(instance), NULL); }
static u32 endCapture(void **api, u64 instance) { return ((u32 (*)(void *, void *))api[END])(KEY(instance), NULL); }

static void lastCapture(void **api, u32 *size, char *path) {
	u32 count = ((u32 (*)(void))api[COUNT_CAPTURES])();
	if (count) ((u32 (*)(u32, char *, u32 *, u64 *))api[GET_CAPTURE])(count - 1, path, size, NULL);
}
*/
import "C"

import "unsafe"

// RenderDoc is the in-application interface of the debugger that launched this process.
type RenderDoc struct{ api *unsafe.Pointer }

// FindRenderDoc returns nil unless RenderDoc is already in the process. It never loads it.
func FindRenderDoc() *RenderDoc {
	for _, name := range []string{"librenderdoc.so", "renderdoc.dll"} {
		if lib := library(name, 1); lib != nil {
			if api := C.findRenderDoc(lib); api != nil {
				return &RenderDoc{api}
			}
		}
	}
	return nil
}

// HideOverlay stops RenderDoc from writing over the window.
func (r *RenderDoc) HideOverlay() { C.hideOverlay(r.api) }

// SetPath sets how the names of captures begin.
func (r *RenderDoc) SetPath(prefix string) {
	text := C.CString(prefix)
	defer C.free(unsafe.Pointer(text))
	C.setCapturePath(r.api, text)
}

// Start begins a capture.
func (r *RenderDoc) Start(in *Instance) { C.startCapture(r.api, in.Handle) }

// End finishes a capture and reports whether it was written.
func (r *RenderDoc) End(in *Instance) bool { return C.endCapture(r.api, in.Handle) != 0 }

// Last returns the path of the latest capture, or "".
func (r *RenderDoc) Last() string {
	path := list(func(size *C.u32, text *C.char) { C.lastCapture(r.api, size, text) })
	return C.GoString(unsafe.SliceData(path))
}
