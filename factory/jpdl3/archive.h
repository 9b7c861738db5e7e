/* Process archives: zip files, usually called *.par, that hold a processdefinition.xml. */
#ifndef OSF_JPDL3_ARCHIVE_H
#define OSF_JPDL3_ARCHIVE_H

#include "lib/basics/findings.h"

osf_status jp3_unpack(osf_report *report, osf_span *bytes);

#endif
