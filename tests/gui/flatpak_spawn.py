#!/usr/bin/python3
"""Stands in for flatpak-spawn and, with --serve SOCKET, for the portal that runs its commands."""

import json
import os
import socket
import sys


def serve(path):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen()
        print("ready", flush=True)
        while True:
            with listener.accept()[0] as client:
                message, given, _, _ = socket.recv_fds(client, 65536, 8)
                folder, numbers, words = json.loads(message)
                os.chdir(folder)
                moves = [(os.POSIX_SPAWN_DUP2, *pair) for pair in zip(given, numbers)]
                child = os.posix_spawn(words[0], words, os.environ, file_actions=moves)
                for descriptor in given:
                    os.close(descriptor)
                client.send(bytes([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) % 256]))


def ask(words):
    options = {}
    while words[0].startswith("--"):
        name, _, setting = words.pop(0).partition("=")
        options[name] = setting
    assert "--host" in options and options.keys() <= {"--host", "--directory", "--forward-fd"}
    numbers = [0, 1, 2, *map(int, options.get("--forward-fd", "").split())]
    with socket.socket(socket.AF_UNIX) as portal:
        portal.connect(os.environ["PORTAL"])
        socket.send_fds(
            portal, [json.dumps([options["--directory"], numbers, words]).encode()], numbers
        )
        return portal.recv(1)[0]


if __name__ == "__main__":
    sys.exit(serve(sys.argv[2]) if sys.argv[1] == "--serve" else ask(sys.argv[1:]))
