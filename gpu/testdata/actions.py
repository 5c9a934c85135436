"""Replays a RenderDoc capture and prints its actions, indented by label."""
import sys

import renderdoc

renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
file = renderdoc.OpenCaptureFile()
file.OpenFile(sys.argv[1], "", None)
result, replay = file.OpenCapture(renderdoc.ReplayOptions(), None)
if not result.OK():
    sys.exit(result.Message())


def show(actions, depth):
    for action in actions:
        print("  " * depth + action.GetName(replay.GetStructuredFile()))
        show(action.children, depth + 1)


show(replay.GetRootActions(), 0)
replay.Shutdown()
file.Shutdown()
renderdoc.ShutdownReplay()
