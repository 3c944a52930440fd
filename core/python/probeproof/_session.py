"""One image in the library. It takes and gives only what JSON can carry."""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import c_size_t, c_void_p
from typing import Any

from . import _library as lib
from ._library import HANDLE, SIZE, Fields
from .errors import Refusal

IMAGE_KINDS = ["program", "kernel", "module"]
SCOPES = ["parameter", "local", "global"]
CALL_KINDS = [None, "direct", "indirect", "tail"]
PURPOSES = {"tracefs": 0, "bpf": 1, "trace": 2}
KERNEL_AUTO, KERNEL_OTHER, KERNEL_TRACED = 0, 2, 3


@contextmanager
def _owned(kind: str, maker: str, *arguments: Any) -> Iterator[c_void_p]:
    handle = lib.make(maker, *arguments)
    try:
        yield handle
    finally:
        lib.call(f"{kind}_free", handle)


def _type(node: int | None) -> Fields:
    info = lib.describe("type_describe", "type_info", HANDLE(node))
    return info | {"kind": lib.call("type_kind_name", info["kind"]), "_node": node}


def _value(resolution: c_void_p, site: c_size_t, index: int, info: Fields) -> Fields:
    typed = lib.new("value_type")
    lib.check("resolution_type", resolution, site, SIZE(index), typed)
    return info | {"type": _type(typed.type)}


def _site(resolution: c_void_p, site: c_size_t, info: Fields, needs_definition: bool) -> Fields:
    source = lib.describe("resolution_source", "site_source", resolution, site)
    try:
        definition = lib.take_text(lib.make("resolution_definition", resolution, site))
    except Refusal:
        if needs_definition:
            raise
        definition = None
    values = lib.each_struct("resolution_value", "value_info", resolution, site)
    return source | {
        **{key: info[key] for key in ("group", "event", "is_return", "address", "function",
                                      "inlined")},
        "definition": definition, "line": source["line"] or None,
        "quirks": list(lib.each_result("resolution_quirk", resolution, site)),
        "values": [_value(resolution, site, *value) for value in enumerate(values)]}


def _report(resolution: c_void_p) -> Fields:
    omitted = (lib.read(lib.STRUCTS["omission"].from_address(address))
               for address in lib.each_result("resolution_omission", resolution))
    cautions = lib.each_struct("resolution_caution", "caution", resolution)
    return {
        "omitted": [each | {"reason": lib.call("reason_name", each["reason"]),
                            "hint": lib.call("hint_name", each["hint"])} for each in omitted],
        "cautions": [each | {"code": lib.call("caution_name", each["code"])} for each in cautions],
        "notes": list(lib.each_result("resolution_note", resolution))}


def _demangled(symbol: str | None) -> str | None:
    name = symbol and lib.call("demangle", symbol, True)
    return lib.take_text(HANDLE(name)) if name else symbol


def _call(code: c_void_p, function: int, index: int, insn: Fields) -> Fields:
    spec = reason = None
    try:
        spec = lib.take_text(lib.make("disassembly_spec", code, SIZE(function), SIZE(index)))
    except Refusal as refusal:
        reason = refusal.reason
    return {"address": insn["address"], "kind": CALL_KINDS[insn["call"]], "symbol": insn["symbol"],
            "target": _demangled(insn["symbol"]), "file": insn["file"],
            "line": insn["line"] or None, "spec": spec, "reason": reason}


class Session:
    def __init__(self) -> None:
        self._held = ExitStack()
        self._batches: dict[int, ExitStack] = {}  # those whose types may still be read
        self._types: c_void_p | None = None

    def open(self, program: str | None, module: str | None, target_path: str | None,
             image_options: Fields, kernel_files: Fields,
             traced_pids: list[int] | None = None) -> Fields:
        """With `traced_pids`, even if it is empty, the session is for a trace on this machine."""
        warnings: list[str] = []
        self._warn = lib.WARN(
            lambda _, error: warnings.append(lib.read_array("error", error, 1)[0]["message"]))
        kernel = KERNEL_OTHER if target_path else KERNEL_AUTO
        images = lib.new("image_options", **image_options)
        options = lib.new("session_options", images=ctypes.addressof(images), **kernel_files,
                          kernel=kernel if traced_pids is None else KERNEL_TRACED,
                          warn=ctypes.cast(self._warn, HANDLE), **lib.pid_fields(traced_pids or []))
        self._session = self._held.enter_context(_owned("session", "session_new", options))
        self._names = {"program": program, "module": module}
        self._target_path = target_path
        self._image = lib.make("session_image", self._session, program, module)
        summary = lib.describe("image_describe", "image_summary", self._image)
        return {"kind": IMAGE_KINDS[summary["kind"]], "path": summary["path"], "warnings": warnings,
                "arch": lib.call("arch_name", HANDLE(lib.call("image_arch", self._image)))}

    def close(self) -> None:
        self.release(list(self._batches))
        self._held.close()

    def release(self, keys: list[int]) -> None:
        for key in keys:
            self._batches.pop(key, ExitStack()).close()

    def _target(self) -> c_void_p:
        return lib.make("session_target", self._session, *self._names.values())

    @contextmanager
    def _batch(self, specs: list[str], **options: Any) -> Iterator[c_void_p]:
        with _owned("batch", "batch_new", self._session) as batch:
            for spec in specs:
                lib.check("batch_add", batch, spec, lib.new(
                    "batch_options", **self._names, target_path=self._target_path, **options))
            lib.check("batch_resolve", batch)
            yield batch

    @contextmanager
    def _resolved(self, spec: str, **options: Any) -> Iterator[c_void_p]:
        with self._batch([spec], **options) as batch:
            yield HANDLE(lib.call("batch_resolution", batch, SIZE(0)))

    def plan(self, specs: list[str], no_quirks: list[str], options: Fields) -> Fields:
        with (self._batch(specs, purpose=PURPOSES["trace"], no_quirks=lib.texts(no_quirks),
                          **options) as batch,
              _owned("trace_plan", "trace_plan_new", batch) as plan):
            reports = [_report(HANDLE(each)) for each in lib.each_result("batch_resolution", batch)]
            return {"text": lib.take_text(lib.make("trace_plan_json", plan)),
                    "reports": [each | {"spec": spec} for spec, each in zip(specs, reports)]}

    def resolve(self, key: int, spec: str, purpose: str, no_quirks: list[str],
                options: Fields) -> Fields:
        with ExitStack() as held:
            resolution = held.enter_context(self._resolved(
                spec, purpose=PURPOSES[purpose], no_quirks=lib.texts(no_quirks), **options))
            info = lib.describe("resolution_describe", "resolution_info", resolution)
            sites = lib.each_struct("resolution_site", "site_info", resolution)
            answer = _report(resolution) | {
                "spec": spec, "kind": lib.call("event_type_name", info["type"]),
                "sites": [_site(resolution, SIZE(index), site, purpose == "tracefs")
                          for index, site in enumerate(sites)]}
            self._batches[key] = held.pop_all()
        return answer

    def functions(self, options: Fields) -> list[str]:
        wanted = lib.new("function_options", module=self._names["module"], **options)
        with _owned("function_list", "list_functions", self._image, wanted) as found:
            return list(lib.each_result("function_list_at", found))

    def lines(self, where: str) -> list[Fields]:
        with _owned("line_list", "list_lines", self._image, where) as found:
            info = lib.describe("line_list_describe", "line_list_info", found)
            return [{"file": info["file"], "line": line, "number": line - info["base"]}
                    for line in lib.each_result("line_list_at", found)]

    def variables(self, point: str, purpose: str, options: Fields) -> list[Fields]:
        def at(site: int) -> Iterator[Fields]:
            with _owned("variable_list", "list_variables", resolution, SIZE(site),
                        lib.new("variable_options", **options)) as found:
                for each in lib.each_struct("variable_list_at", "variable_info", found):
                    reason = lib.call("reason_name", each["reason"]) if each["reason"] else None
                    yield {"name": each["name"], "type_name": each["type_name"], "reason": reason,
                           "scope": SCOPES[each["scope"]], "message": each["message"]}

        with self._resolved(point, purpose=PURPOSES[purpose], for_listing=True) as resolution:
            sites = lib.each_struct("resolution_site", "site_info", resolution)
            return [{"address": site["address"], "variables": list(at(index))}
                    for index, site in enumerate(sites)]

    def type(self, name: str) -> Fields:
        if not self._types:
            self._types = self._held.enter_context(
                _owned("types", "types_new", self._image, self._target()))
        return _type(lib.make("types_find", self._types, name).value)

    def target(self, node: int) -> Fields:
        return _type(lib.make("type_target", HANDLE(node)).value)

    def members(self, node: int) -> list[Fields]:
        lib.check("type_count_members", HANDLE(node), ctypes.byref(SIZE()))
        members = [each | {"role": lib.call("member_role_name", each["role"]),
                           "type": each["type"] and _type(each["type"])}
                   for each in lib.each_struct("type_member", "member_info", HANDLE(node))]
        numbers = [each["type"] for each in members if each["role"] == "discriminant"]
        if (numbers[0] if numbers else _type(node))["is_signed"]:
            for each in members:
                each["value"] = ctypes.c_int64(each["value"]).value
        return members

    def calls(self, pattern: str, depth: int, objdump: str | None) -> list[Fields]:
        with _owned("disassembly", "disassembly_new", self._image, self._target(), objdump) as code:
            lib.check("disassembly_add", code, pattern)
            lib.check("disassembly_expand", code, depth - 1, SIZE(-1))
            functions = list(lib.each_struct("disassembly_function", "function_info", code))
            return [_call(code, number, index, insn)
                    | {"function": _demangled(functions[function["owner"]]["symbol"])}
                    for number, function in enumerate(functions)
                    for index, insn in enumerate(lib.each_struct(
                        "disassembly_instruction", "instruction_info", code, SIZE(number)))
                    if insn["call"]]
