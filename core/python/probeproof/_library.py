"""The part of probeproof.h that the package uses, for ctypes."""

import ctypes
import functools
import os
from collections.abc import Iterator
from ctypes import (c_bool, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint32, c_uint64,
                    c_void_p)
from itertools import count
from pathlib import Path
from typing import Any

from .errors import CLASSES

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Fields = dict[str, Any]
TEXT, HANDLE, SIZE, ENUM = c_char_p, c_void_p, c_size_t, c_int


def _struct(**fields: Any) -> type[ctypes.Structure]:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(fields.items())})


def _sized(**fields: Any) -> type[ctypes.Structure]:
    """The library serves a struct that ends early, so members that we do not use are left off."""
    return _struct(struct_size=SIZE, **fields)


STRUCTS = {
    "error": _struct(reason=ENUM, message=ctypes.c_char * 1024),
    "image_options": _sized(symfs=TEXT, progress=HANDLE, progress_context=HANDLE,
                            max_inflated_size=c_uint64, max_threads=c_uint, no_debuginfod=c_bool),
    "session_options": _sized(images=HANDLE, vmlinux=TEXT, kallsyms=TEXT, readme=TEXT, btf=TEXT,
                              blacklist=TEXT, arch=TEXT, warn=HANDLE, warn_context=HANDLE,
                              kernel=ENUM, namespace_pid=c_uint32, pids=ctypes.POINTER(c_uint32),
                              pid_count=SIZE),
    "batch_options": _sized(program=TEXT, module=TEXT, target_path=TEXT, source_dir=TEXT,
                            no_quirks=ctypes.POINTER(TEXT), max_probes=SIZE, purpose=ENUM,
                            no_inlines=c_bool, strict=c_bool, force=c_bool, for_listing=c_bool,
                            returns=ENUM, depth=c_uint, max_bytes=c_uint,
                            no_earlier=c_bool, saves_entry=c_bool),
    "image_summary": _sized(kind=ENUM, path=TEXT),
    "resolution_info": _sized(spec=TEXT, image=HANDLE, kernel=HANDLE, type=ENUM),
    "site_info": _struct(group=TEXT, event=TEXT, function=TEXT, inlined=c_bool, is_return=c_bool,
                         address=c_uint64, module=TEXT, symbol=TEXT, offset=c_uint64,
                         semaphore_offset=c_uint64),
    "site_source": _sized(symbol=TEXT, symbol_offset=c_uint64, file=TEXT, line=c_int),
    "value_info": _struct(name=TEXT, text=TEXT, size=c_uint, elements=c_uint, is_signed=c_bool,
                          is_string=c_bool),
    "value_type": _sized(type=HANDLE),
    "omission": _struct(value=TEXT, address=c_uint64, reason=ENUM, message=TEXT, hint=ENUM),
    "caution": _sized(code=ENUM, address=c_uint64, message=TEXT),
    "type_info": _sized(kind=ENUM, name=TEXT, size=c_uint64, count=c_uint64, is_signed=c_bool),
    "member_info": _sized(role=ENUM, name=TEXT, type=HANDLE, bit_offset=c_uint64, bit_count=c_uint,
                          value=c_uint64),
    "function_options": _sized(filter=TEXT, module=TEXT, demangle=c_bool, signatures=c_bool),
    "line_list_info": _sized(function=TEXT, file=TEXT, build_dir=TEXT, base=c_int),
    "variable_options": _sized(filter=TEXT, globals=c_bool),
    "variable_info": _sized(name=TEXT, type_name=TEXT, scope=ENUM, reason=ENUM, hint=ENUM,
                            message=TEXT),
    "function_info": _sized(symbol=TEXT, address=c_uint64, size=c_uint64, build_dir=TEXT,
                            owner=SIZE),
    "instruction_info": _sized(address=c_uint64, text=TEXT, bare_length=SIZE, file=TEXT, line=c_int,
                               branch=ENUM, call=ENUM, is_data=c_bool, is_thunk=c_bool,
                               is_indirect=c_bool, has_target=c_bool, target=c_uint64, jump=SIZE,
                               symbol=TEXT),
    "trace_options": _sized(pids=ctypes.POINTER(c_uint32), pid_count=SIZE, count=c_uint64,
                            rate=c_uint64, histogram=TEXT, images=HANDLE, vmlinux=TEXT,
                            children=c_bool, no_time=c_bool, stack=c_bool, tally=c_bool),
    "trace_info": _sized(hits=c_uint64, lost=c_uint64, throttled=c_uint64, unreadable=c_uint64,
                         missed=c_uint64, unfollowed=c_uint64, fd=c_int, is_complete=c_bool,
                         is_filling=c_bool),
    "hit": _struct(event=TEXT, label=TEXT, file=TEXT, line=c_int, spec=SIZE, count=c_uint64,
                   time=c_uint64, pid=c_uint32, tid=c_uint32, cpu=c_int, comm=TEXT, values=HANDLE,
                   value_count=SIZE, frames=HANDLE, frame_count=SIZE, stack_end=TEXT),
    "datum": _struct(kind=ENUM, is_cut=c_bool, name=TEXT, number=c_uint64, real=c_double,
                     size=SIZE, text=HANDLE, members=HANDLE),
    "frame": _struct(function=TEXT, file=TEXT, object=TEXT, address=c_uint64, line=c_int,
                     inlined=c_bool),
}
WARN = ctypes.CFUNCTYPE(None, HANDLE, HANDLE)
TAKE_HIT = ctypes.CFUNCTYPE(c_bool, HANDLE, HANDLE)
# The result of each function that does not give an int. Each is called with pointers as HANDLE,
# indexes as SIZE and the rest as bytes or int.
RESULTS: dict[Any, str] = {
    TEXT: """arch_name caution_name event_type_name function_list_at hint_name member_role_name
             reason_name resolution_note resolution_quirk type_kind_name""",
    HANDLE: "batch_resolution demangle image_arch resolution_omission",
    c_bool: """disassembly_function disassembly_instruction resolution_caution resolution_site
               resolution_source resolution_value type_member variable_list_at""",
    None: """batch_free disassembly_free function_list_free image_describe line_list_describe
             line_list_free resolution_describe session_free type_describe trace_close
             trace_describe trace_plan_free trace_stop types_free variable_list_free""",
}


@functools.cache
def _load() -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(__file__).with_name("libprobeproof.so.0")))
    for result, names in RESULTS.items():
        for name in names.split():
            getattr(library, f"pp_{name}").restype = result
    return library


def _to_c(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if "\0" in value:
        raise CLASSES[2]("usage", f"{value!r} holds a NUL character")
    return os.fsencode(value)


def _from_c(value: Any) -> Any:
    return os.fsdecode(value) if isinstance(value, bytes) else value


def call(name: str, *arguments: Any) -> Any:
    """Passes a struct by its address."""
    return _from_c(getattr(_load(), f"pp_{name}")(*(
        ctypes.byref(each) if isinstance(each, ctypes.Structure) else _to_c(each)
        for each in arguments)))


def check(name: str, *arguments: Any) -> None:
    """Calls a function that can fail."""
    error = STRUCTS["error"]()
    if call(name, *arguments, error):
        raise CLASSES[call("reason_class", error.reason)](
            call("reason_name", error.reason), _from_c(error.message),
            call("hint_name", call("error_hint", error)))


def make(name: str, *arguments: Any) -> c_void_p:
    """Calls a function that gives a pointer through its last argument but the error."""
    made = HANDLE()
    check(name, *arguments, ctypes.byref(made))
    return made


def take_text(pointer: c_void_p) -> str:
    """Frees it."""
    text = os.fsdecode(ctypes.string_at(pointer))
    ctypes.CDLL(None).free(pointer)
    return text


def texts(items: list[str]) -> Any:
    """An array that ends in NULL."""
    return (TEXT * (len(items) + 1))(*map(_to_c, items))


def path_text(path: AnyPath | None) -> str | None:
    return None if path is None else os.fsdecode(path)


def pid_fields(pids: list[int]) -> Fields:
    return {"pids": (c_uint32 * len(pids))(*pids), "pid_count": len(pids)}


def new(struct: str, **fields: Any) -> ctypes.Structure:
    made = STRUCTS[struct](**{name: _to_c(value) for name, value in fields.items()})
    if hasattr(made, "struct_size"):
        made.struct_size = ctypes.sizeof(made)
    return made


def read(struct: ctypes.Structure) -> Fields:
    return {name: _from_c(getattr(struct, name)) for name, *_ in struct._fields_
            if name != "struct_size"}


def read_array(struct: str, address: int | None, length: int) -> list[Fields]:
    kind = STRUCTS[struct]
    return [read(kind.from_address((address or 0) + index * ctypes.sizeof(kind)))
            for index in range(length)]


def describe(name: str, struct: str, *arguments: Any) -> Fields:
    call(name, *arguments, out := new(struct))
    return read(out)


def each_struct(name: str, struct: str, *arguments: Any) -> Iterator[Fields]:
    """Walks a function that fills a struct for an index, until it gives false."""
    for index in count():
        if not call(name, *arguments, SIZE(index), out := new(struct)):
            return
        yield read(out)


def each_result(name: str, *arguments: Any) -> Iterator[Any]:
    """Walks a function that gives something for an index, until that is NULL or 0."""
    for index in count():
        if (found := call(name, *arguments, SIZE(index))) in (None, 0):
            return
        yield found
