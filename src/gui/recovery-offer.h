/* A banner that offers to recover each run whose recorder was killed, and hides if there is none.
 *
 * Signal "recovered" (char *path): a result has been written. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_RECOVERY_OFFER (tl_recovery_offer_get_type())
G_DECLARE_FINAL_TYPE(TlRecoveryOffer, tl_recovery_offer, TL, RECOVERY_OFFER, AdwBin)

GtkWidget *tl_recovery_offer_new(void);
