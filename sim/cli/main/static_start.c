/* Only the static build links this, since nothing refers to it. */
#include <nss.h>

/*
 * A static glibc has these two sources of names built in. It would load any other that /etc/nsswitch.conf lists, as a
 * library that needs the same version of glibc.
 */
__attribute__((constructor)) static void use_built_in_resolvers(void)
{
    __nss_configure_lookup("hosts", "files dns");
}
