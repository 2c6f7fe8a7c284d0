"""Embeds Gangway in Python through ctypes. Usage: host.py libgangway.so plugins.jar"""

import sys
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, Union, byref, c_char_p, c_int, c_int32,
                    c_size_t, c_uint64, c_void_p, create_string_buffer)
from typing import Any

GW_INT, GW_TEXT = 5, 11


class Span(Structure):
    _fields_ = [("data", c_char_p), ("length", c_size_t)]


class Content(Union):
    _fields_ = [("i", c_int32), ("object", c_uint64), ("span", Span)]


class Value(Structure):
    _fields_ = [("type", c_int), ("content", Content)]


def text(utf8: bytes) -> Value:
    return Value(GW_TEXT, Content(span=Span(utf8, len(utf8))))


library = CDLL(sys.argv[1])
library.gw_config_new.restype = c_void_p
library.gw_error_text.restype = c_char_p


def gw(name: str, *arguments: object) -> None:
    """Calls a function that returns a gw_error*. Handles pass as c_uint64."""
    function = getattr(library, "gw_" + name)
    function.restype = c_void_p
    if error := c_void_p(function(*arguments)):
        message = library.gw_error_text(error).decode()
        library.gw_error_free(error)
        raise RuntimeError(message)


def call(declaration: bytes, *arguments: Value) -> Any:
    method, result = c_uint64(), Value()
    gw("find_method", vm, b"Adder", declaration, byref(method))
    gw("call", vm, method, (Value * len(arguments))(*arguments), c_size_t(len(arguments)),
       byref(result))
    return result.content


def host_language(vm: int, data: int, arguments: int, count: int, result: Any) -> None:
    result[0] = text(b"Python")


config, vm = c_void_p(library.gw_config_new()), c_void_p()
library.gw_config_add_class_path(config, sys.argv[2].encode())
gw("vm_new", config, byref(vm))
library.gw_config_free(config)

bound = CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_void_p, c_size_t, POINTER(Value))(host_language)
gw("bind", vm, b"Adder", b"String hostLanguage()", bound, None, None)

print(call(b"int add(int, int)", Value(GW_INT, Content(i=2)), Value(GW_INT, Content(i=40))).i)
greeting = call(b"String greet(String)", text("\N{SNAKE}".encode()))
buffer = create_string_buffer(64)
gw("string_read", vm, c_uint64(greeting.object), buffer, c_size_t(len(buffer)), None)
print(buffer.value.decode())
gw("vm_free", vm)
