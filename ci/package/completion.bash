# shellcheck shell=bash
# Commands and options are read from the help, so that they are always current.
_probeproof() {
	local word=${COMP_WORDS[COMP_CWORD]} choices

	if [ "$COMP_CWORD" = 1 ]; then
		choices=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
	elif [ "$3" = --arch ]; then
		choices='x86_64 i386 aarch64 arm ppc64le ppc64 s390x riscv64 loongarch64'
	elif [ "$3" = bpf ]; then
		choices='compile header plan run'
	elif [[ $word == -* ]]; then
		choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -- '--[a-z][a-z-]*')
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}
complete -o default -F _probeproof probeproof
