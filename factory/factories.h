/* The built-in factories. Both read a workflows.xml; they differ in how its place is given. */
#ifndef OSF_FACTORY_FACTORIES_H
#define OSF_FACTORY_FACTORIES_H

#include <osflow/sys/factory.h>

extern const osf_factory_class osf_xml_factory;
extern const osf_factory_class osf_url_factory;

#endif
