import type { ComponentChildren, VNode } from "preact";

export function Notice({ children }: { readonly children: ComponentChildren }): VNode {
  return (
    <div class="notice" role="status">
      {children}
    </div>
  );
}

/** What a panel says while it has nothing to show. */
export function Empty({ children }: { readonly children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}
