#compdef probeproof
# Commands and options are read from the help, so that they are always current.

if (( CURRENT == 2 )); then
	compadd -- $($words[1] --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
elif [[ $words[CURRENT-1] == --arch ]]; then
	compadd x86_64 i386 aarch64 arm ppc64le ppc64 s390x riscv64 loongarch64
elif [[ $words[CURRENT-1] == bpf ]]; then
	compadd compile header plan run
elif [[ $PREFIX == -* ]]; then
	compadd -- $($words[1] $words[2] --help 2>/dev/null | grep -o -- '--[a-z][a-z-]*')
else
	_files
fi
