// `-exports` chooses and renames.
// dxc: -T lib_6_3 -exports shown=hidden
// has: \?shown@@
// lacks: other
export uint hidden() { return 1; }
export uint other() { return 2; }
